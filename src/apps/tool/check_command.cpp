#include <memory>
#include <optional>
#include <stdexcept>

#include "apps/setup/check.hpp"
#include "apps/tool/commands.hpp"
#include "apps/tool/options.hpp"
#include "apps/tool/playback_arguments.hpp"
#include "apps/tool/standard_output.hpp"

namespace lookout {
namespace {

struct CheckArguments : PlaybackArguments {
  std::optional<double> listen_seconds;
};

void RunCheck(const CheckArguments& arguments) {
  const auto listening =
      arguments.listen_seconds ? std::optional(FromSeconds(*arguments.listen_seconds)) : std::nullopt;
  const Findings findings = arguments.input.empty()
                                ? CheckInstallation(arguments.config.LoadAsDaemon(), listening)
                                : CheckRecording(arguments.LoadConfig(), arguments.input);
  WriteOutput(findings.Text());
  FlushOutput();
  if (findings.fault_count() > 0) throw std::runtime_error("the set-up needs fixing, as marked with FIX");
}

}  // namespace

void AddCheckCommand(CLI::App& app) {
  const auto arguments = std::make_shared<CheckArguments>();
  CLI::App& command =
      *app.add_subcommand("check", "Finds what is wrong with a set-up, and prints a fixed configuration");
  arguments->AddTo(command);
  CLI::Option* input = command.get_option("INPUT")->required(false);
  AddNumberOption(command, "--listen-seconds", arguments->listen_seconds,
                  "Also judges what the lidars send in this time", 0.1, 3600.0)
      ->excludes(input);
  command.footer(
      "It only listens. The exit status is 1 if something needs fixing.\n\nExample: lookout check "
      "--listen-seconds 3 > robot.yaml");
  command.callback([arguments] { RunCheck(*arguments); });
}

}  // namespace lookout
