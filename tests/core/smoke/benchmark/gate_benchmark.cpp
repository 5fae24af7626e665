// Times the smoke gate alone on a folder of clouds: gate_benchmark FOLDER

#include <benchmark/benchmark.h>

#include <cstdio>
#include <span>
#include <vector>

#include "core/segmentation/segmenter.hpp"
#include "io/recordings/capture/recording.hpp"

namespace lookout {
namespace {

std::vector<std::vector<Point>> ReadClouds(const char* folder) {
  constexpr std::size_t kMostClouds = 20;
  std::vector<std::vector<Point>> clouds;
  const auto recording = OpenRecording(folder);
  for (auto input = recording->Next(); input && clouds.size() < kMostClouds; input = recording->Next()) {
    if (const auto* cloud = std::get_if<Cloud>(&*input))
      clouds.emplace_back(cloud->points.begin(), cloud->points.end());
  }
  return clouds;
}

void GateOneScan(benchmark::State& state, const std::vector<std::vector<Point>>& clouds) {
  const BeamLayout beams = EstimateBeamLayout(clouds.front());
  Segmenter segmenter({}, beams);
  segmenter.AddCloud(clouds.front(), {});
  const Floor floor = segmenter.floor_finder().Assumed();
  WedgeSorter sorter({}, beams, nullptr);
  SmokeGate gate(beams, sorter.wedges(), sorter.capacity());
  gate.SetFloor(floor.sensor_height_m, floor.gradient);
  for (std::size_t turn = 0; state.KeepRunning(); ++turn) {
    state.PauseTiming();
    for (Wedge& wedge : sorter.wedges()) wedge.points.clear();
    sorter.AddCloud(clouds[turn % clouds.size()]);
    state.ResumeTiming();
    gate.TakeWholeTurn(0);
    for (int number = 0; number < kWedgeCount; ++number) gate.Sift(number);
  }
}

}  // namespace
}  // namespace lookout

int main(int count, char** arguments) try {
  benchmark::Initialize(&count, arguments);
  if (count != 2) return 2;
  const auto clouds = lookout::ReadClouds(std::span(arguments, count)[1]);
  if (clouds.empty()) return 2;
  benchmark::RegisterBenchmark("GateOneScan", lookout::GateOneScan, clouds)->Unit(benchmark::kMillisecond);
  benchmark::RunSpecifiedBenchmarks();
} catch (const std::exception& error) {
  std::puts(error.what());
  return 2;
}
