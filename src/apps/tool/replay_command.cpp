#include <fmt/core.h>

#include <memory>

#include "apps/tool/commands.hpp"
#include "apps/tool/playback.hpp"
#include "apps/tool/playback_arguments.hpp"
#include "apps/tool/replay_learning.hpp"
#include "apps/tool/replay_summary.hpp"
#include "apps/tool/standard_output.hpp"
#include "io/wire/snapshot_encoder.hpp"

namespace lookout {
namespace {

class JsonReplay : public Playback {
  static constexpr std::uint64_t kRunId = 1;  // Constant, so that the same input gives the same bytes.

  void OnResult(const Snapshot& snapshot) override { WriteOutput(encoder_.EncodeJson(snapshot) + '\n'); }

  SnapshotEncoder encoder_{kRunId};
};

struct ReplayArguments : PlaybackArguments {
  bool json = false;
  bool learn = false;
};

void RunReplay(const ReplayArguments& arguments) {
  Config config = arguments.LoadConfig();
  std::unique_ptr<ReplayLearning> learning;
  if (arguments.learn) {
    config.uses_recorded_models = false;
    learning = std::make_unique<ReplayLearning>(config);
  }
  if (arguments.json) {
    PrintWarnings(JsonReplay().Run(arguments.input, config, learning.get()));
  } else {
    ReplaySummary summary;
    PrintWarnings(summary.Run(arguments.input, config, learning.get()));
    WriteOutput(summary.Describe());
  }
  FlushOutput();
  if (learning) fmt::print(stderr, "lookout: learning: {}\n", learning->Finish());
}

}  // namespace

void AddReplayCommand(CLI::App& app) {
  const auto arguments = std::make_shared<ReplayArguments>();
  CLI::App& command = *app.add_subcommand("replay", "Runs the pipeline over a recording, as fast as it can");
  arguments->AddTo(command);
  command.add_flag("--json", arguments->json,
                   "Prints every snapshot as a line of JSON, instead of a summary");
  command.add_flag("--learn", arguments->learn, "Learns as it goes, and at the end saves that in state_dir");
  command.footer(
      "The same input and configuration always give the same bytes.\n\n"
      "Example: lookout replay drive.pcap --json | jq '.tracks | length'");
  command.callback([arguments] { RunReplay(*arguments); });
}

}  // namespace lookout
