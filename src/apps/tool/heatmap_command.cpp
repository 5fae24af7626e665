#include <memory>
#include <optional>

#include "apps/tool/commands.hpp"
#include "apps/tool/options.hpp"
#include "apps/tool/playback.hpp"
#include "apps/tool/result_file.hpp"
#include "apps/tool/standard_output.hpp"
#include "core/base/input_error.hpp"
#include "io/config/config_arguments.hpp"
#include "io/recordings/capture/own_recording.hpp"
#include "lab/evaluation/heat_map.hpp"

namespace lookout {
namespace {

struct HeatMapArguments {
  std::vector<std::filesystem::path> inputs;
  ConfigArguments config;
  std::filesystem::path svg;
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
  if (!arguments.svg.empty()) {
    // So that a slip of the hand costs no recording.
    if (arguments.svg.extension() != ".svg") throw InputError("--svg must name a .svg file");
    draft.emplace(arguments.svg);
  }
  HeatMap map;
  for (const std::filesystem::path& input : arguments.inputs)
    PrintWarnings(HeatReplay(map).Run(input, arguments.config.LoadOver(StoredConfigurationOf(input), input)));
  if (draft) WriteResult(*draft, map.Svg(arguments.hour));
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
  CLI::Option* svg = command.add_option("--svg", arguments->svg, "Also draws it")->type_name("FILE");
  AddNumberOption(command, "--hour", arguments->hour, "Draws only this hour of local time", 0, 23)
      ->needs(svg);
  arguments->config.AddTo(command);
  command.footer("Example: lookout heatmap recordings/ --svg people.svg > people.csv");
  command.callback([arguments] { MakeHeatMap(*arguments); });
}

}  // namespace lookout
