#include <memory>

#include "tool/commands.hpp"
#include "tool/playback.hpp"
#include "tool/playback_arguments.hpp"
#include "tool/replay_summary.hpp"
#include "tool/standard_output.hpp"
#include "wire/snapshot_encoder.hpp"

namespace lookout {
namespace {

class JsonReplay : public Playback {
  static constexpr std::uint64_t kRunId = 1;  // Constant, so that the same input gives the same bytes.

  void OnResult(const Snapshot& snapshot) override { WriteOutput(encoder_.EncodeJson(snapshot) + '\n'); }

  SnapshotEncoder encoder_{kRunId};
};

struct ReplayArguments : PlaybackArguments {
  bool json = false;
};

void RunReplay(const ReplayArguments& arguments) {
  const Config config = arguments.LoadConfig();
  if (arguments.json) {
    PrintWarnings(JsonReplay().Run(arguments.input, config));
  } else {
    ReplaySummary summary;
    PrintWarnings(summary.Run(arguments.input, config));
    WriteOutput(summary.Describe());
  }
  FlushOutput();
}

}  // namespace

void AddReplayCommand(CLI::App& app) {
  const auto arguments = std::make_shared<ReplayArguments>();
  CLI::App& command = *app.add_subcommand("replay", "Runs the pipeline over a recording, as fast as it can");
  arguments->AddTo(command);
  command.add_flag("--json", arguments->json,
                   "Prints every snapshot as a line of JSON, instead of a summary");
  command.footer(
      "The same input and configuration always give the same bytes.\n\n"
      "Example: lookout replay drive.pcap --json | jq '.tracks | length'");
  command.callback([arguments] { RunReplay(*arguments); });
}

}  // namespace lookout
