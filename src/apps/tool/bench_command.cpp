#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <memory>
#include <string>

#include "apps/tool/commands.hpp"
#include "apps/tool/options.hpp"
#include "apps/tool/playback.hpp"
#include "apps/tool/playback_arguments.hpp"
#include "apps/tool/standard_output.hpp"

namespace lookout {
namespace {

constexpr std::array<const char*, kStageCount> kBenchStageNames{"decode", "ground",   "cluster", "classify",
                                                                "track",  "odometry", "map"};

struct BenchArguments : PlaybackArguments {
  int runs = 5;
  bool json = false;
};

class ReturnCounter : public Playback {
 public:
  std::uint64_t returns = 0;

 private:
  void OnCloud(const Cloud& cloud) override { returns += std::ranges::count_if(cloud.points, IsReturn); }
  void OnRays(std::size_t /*lidar*/, const RayBatch& packet) override {
    returns += std::ranges::count_if(packet.points, IsReturn);
  }
};

class StageTimer : public Playback {
 public:
  StageTimes totals{};

 private:
  Instant StopwatchTime() override { return std::chrono::steady_clock::now(); }
  void OnResult(const Snapshot& snapshot) override {
    for (std::size_t stage = 0; stage < kStageCount; ++stage)
      totals[stage] += snapshot.health.stage_times[stage];
  }
};

// Times are of the whole recording, and the best of the runs.
struct BenchResult {
  std::uint64_t scans = 0;
  std::uint64_t returns = 0;
  Duration length{};
  Duration processor_time = Duration::max();
  StageTimes stage_times{};

  [[nodiscard]] double MsPerScan(Duration time) const {
    return Milliseconds(time) / static_cast<double>(scans);
  }
  [[nodiscard]] double ReturnsPerSecond() const {
    return static_cast<double>(returns) / Seconds(processor_time);
  }
  [[nodiscard]] double TimesRealTime() const { return Seconds(length) / Seconds(processor_time); }
};

BenchResult MeasureBench(const BenchArguments& arguments) {
  const Config config = arguments.LoadConfig();
  // This run also brings the files into memory.
  ReturnCounter counter;
  PrintWarnings(counter.Run(arguments.input, config));

  BenchResult best{.scans = counter.scan_count(), .returns = counter.returns, .length = counter.length()};
  best.stage_times.fill(Duration::max());
  for (int run = 0; run < arguments.runs; ++run) {
    StageTimer timer;
    const std::clock_t start = std::clock();
    timer.Run(arguments.input, config);
    const std::clock_t ticks = std::max<std::clock_t>(std::clock() - start, 1);
    best.processor_time =
        std::min(best.processor_time, FromSeconds(static_cast<double>(ticks) / CLOCKS_PER_SEC));
    for (std::size_t stage = 0; stage < kStageCount; ++stage) {
      best.stage_times[stage] = std::min(best.stage_times[stage], timer.totals[stage]);
    }
  }
  return best;
}

std::string BenchJson(const BenchResult& result) {
  std::string stages;
  for (std::size_t stage = 0; stage < kStageCount; ++stage) {
    stages += fmt::format(R"({}"{}":{:.4f})", stage > 0 ? "," : "", kBenchStageNames[stage],
                          result.MsPerScan(result.stage_times[stage]));
  }
  return fmt::format(R"({{"scans":{},"points":{},"ms_per_scan":{:.4f},"points_per_second":{:.0f},)"
                     R"("times_real_time":{:.1f},"stage_ms_per_scan":{{{}}}}})"
                     "\n",
                     result.scans, result.returns, result.MsPerScan(result.processor_time),
                     result.ReturnsPerSecond(), result.TimesRealTime(), stages);
}

std::string BenchTable(const BenchResult& result) {
  std::string text = fmt::format("{} scans, {} points\n\n{:<10}{:>10}\n", result.scans, result.returns,
                                 "stage", "ms a scan");
  for (std::size_t stage = 0; stage < kStageCount; ++stage) {
    text +=
        fmt::format("{:<10}{:10.3f}\n", kBenchStageNames[stage], result.MsPerScan(result.stage_times[stage]));
  }
  return text + fmt::format(
                    "{:<10}{:10.3f}  processor time, with start-up and reading\n\n"
                    "{:.1f} million points a second, {:.0f} times real time\n",
                    "total", result.MsPerScan(result.processor_time), result.ReturnsPerSecond() / 1e6,
                    result.TimesRealTime());
}

}  // namespace

void AddBenchCommand(CLI::App& app) {
  const auto arguments = std::make_shared<BenchArguments>();
  CLI::App& command = *app.add_subcommand("bench", "Times each stage of the pipeline on a recording");
  arguments->AddTo(command);
  AddNumberOption(command, "--runs", arguments->runs, "How many runs to take the best of", 1, 1000);
  command.add_flag("--json", arguments->json, "Prints one JSON object instead of a table");
  command.footer(
      "Stages are timed by the clock, so run it on an idle machine.\n\nExample: lookout bench drive.pcap");
  command.callback([arguments] {
    const BenchResult result = MeasureBench(*arguments);
    WriteOutput(arguments->json ? BenchJson(result) : BenchTable(result));
    FlushOutput();
  });
}

}  // namespace lookout
