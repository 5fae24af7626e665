#include <memory>
#include <optional>
#include <string>

#include "apps/daemon/service.hpp"
#include "apps/tool/commands.hpp"
#include "apps/tool/options.hpp"
#include "core/base/input_error.hpp"
#include "io/config/config_arguments.hpp"

namespace lookout {
namespace {

struct RecordArguments {
  ConfigArguments config;
  std::string output;
  std::optional<double> seconds;
};

void RunRecord(const RecordArguments& arguments) {
  Config config = arguments.config.Load();
  RecordingOptions& recording = config.recording;
  if (!arguments.output.empty()) {
    recording.path = arguments.output;
    recording.is_one_file = recording.path.extension() == ".mcap";
  }
  if (recording.path.empty()) throw InputError("say where to record, as in --output drive.mcap");
  RecordOnly(config, arguments.seconds ? std::optional(FromSeconds(*arguments.seconds)) : std::nullopt);
}

}  // namespace

void AddRecordCommand(CLI::App& app) {
  const auto arguments = std::make_shared<RecordArguments>();
  CLI::App& command = *app.add_subcommand("record", "Records the sensors, and what is made of them, to MCAP");
  command
      .add_option("-o,--output", arguments->output,
                  "A new .mcap file; or a folder for rotated files, of which the oldest are deleted past "
                  "recording.max_mb")
      ->type_name("PATH");
  AddNumberOption(command, "--seconds", arguments->seconds, "Ends after this long, instead of at Ctrl-C",
                  0.001, 1e9);
  arguments->config.AddTo(command);
  command.footer(
      "It listens where the daemon would. To record beside a running daemon, set its recording.folder.\n\n"
      "Example: lookout record --output drive.mcap --seconds 60");
  command.callback([arguments] { RunRecord(*arguments); });
}

}  // namespace lookout
