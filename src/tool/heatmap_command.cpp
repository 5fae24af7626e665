#include <memory>
#include <optional>

#include "base/input_error.hpp"
#include "capture/own_recording.hpp"
#include "config/config_arguments.hpp"
#include "evaluation/heat_map.hpp"
#include "tool/commands.hpp"
#include "tool/playback.hpp"
#include "tool/standard_output.hpp"
#include "tool/train_command.hpp"

namespace lookout {
namespace {

struct HeatMapArguments {
  std::vector<std::filesystem::path> inputs;
  ConfigArguments config;
  std::filesystem::path picture;
  std::optional<int> hour;
};

class HeatReplay : public Playback {
 public:
  explicit HeatReplay(HeatMap& map) : map_(map) {}

 private:
  void OnResult(const Snapshot& snapshot) override { map_.Add(snapshot); }

  HeatMap& map_;
};

void MakeHeatMap(const HeatMapArguments& arguments) {
  std::optional<DraftFile> draft;
  if (!arguments.picture.empty()) {
    // So that a slip of the hand costs no recording.
    if (arguments.picture.extension() != ".svg") throw InputError("--picture must name a .svg file");
    draft.emplace(arguments.picture);
  }
  HeatMap map;
  for (const std::filesystem::path& input : arguments.inputs)
    PrintWarnings(HeatReplay(map).Run(input, arguments.config.LoadOver(StoredConfigurationOf(input), input)));
  if (draft) {
    const std::string svg = map.Svg(arguments.hour);
    WriteModel(*draft, std::as_bytes(std::span(svg)));
  }
  WriteOutput(map.Csv());
  FlushOutput();
}

}  // namespace

void AddHeatMapCommand(CLI::App& app) {
  const auto arguments = std::make_shared<HeatMapArguments>();
  CLI::App& command =
      *app.add_subcommand("heatmap", "Prints where and at what hour people appear in recordings, as CSV");
  command
      .add_option("INPUT", arguments->inputs,
                  "Whatever lookout replay takes. Several must begin at the same pose")
      ->required()
      ->type_name("PATH");
  CLI::Option* picture =
      command.add_option("--picture", arguments->picture, "Also draws it")->type_name("FILE.svg");
  command.add_option("--hour", arguments->hour, "Draws only this hour of local time")
      ->check(CLI::Range(0, 23))
      ->needs(picture);
  arguments->config.AddTo(command);
  command.footer("Example: lookout heatmap recordings/ --picture people.svg > people.csv");
  command.callback([arguments] { MakeHeatMap(*arguments); });
}

}  // namespace lookout
