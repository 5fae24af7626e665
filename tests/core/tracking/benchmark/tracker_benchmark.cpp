// The time of one turn, report included, with 200 simulated people who all walk.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <random>
#include <vector>

#include "core/tracking/tracker.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

constexpr int kTargets = 200;
constexpr int kTargetsPerRow = 20;
constexpr int kTurnsPerLap = 100;
constexpr float kLapRadiusM = 2;
constexpr float kBodyM = 0.4F;

struct Crowd {
  std::vector<std::vector<Point>> points{kTargets};
  std::vector<Cluster> clusters{kTargets};
  std::vector<Detection> detections;
};

// They stand on a grid that goes round a circle.
Crowd CrowdAt(int turn, float spacing_m, std::mt19937& random) {
  std::normal_distribution<float> noise_m(0, 0.03F);
  const Eigen::Vector2f way_m =
      Eigen::Rotation2Df(kFullTurn<float> * turn / kTurnsPerLap) * Eigen::Vector2f(kLapRadiusM, 0);
  Crowd crowd;
  for (int i = 0; i < kTargets; ++i) {
    const int row = i / kTargetsPerRow;
    const Eigen::Vector2f place_m = way_m + spacing_m * Eigen::Vector2f(row, i % kTargetsPerRow - 10) +
                                    Eigen::Vector2f{4 + noise_m(random), noise_m(random)};
    Cluster& cluster = crowd.clusters[i];
    cluster.box = {place_m, kBodyM, kBodyM, 0};
    cluster.bottom_m = cluster.ground_m = -1;
    cluster.top_m = 0.7F;
    for (const Eigen::Vector2f& side : {Eigen::Vector2f(1, 1), {-1, 1}, {-1, -1}, {1, -1}}) {
      const Eigen::Vector2f corner_m = place_m + side * kBodyM / 2;
      cluster.footprint.push_back(corner_m);
      for (int ring = 0; ring < 12; ++ring)
        crowd.points[i].push_back({corner_m.x(), corner_m.y(), 0.15F * ring - 1});
    }
    cluster.points = crowd.points[i];
    crowd.detections.push_back({&cluster, {0.2F, 0.7F, 0.05F, 0.05F}, {}});
  }
  return crowd;
}

void TrackCrowd(benchmark::State& state, AssociationMethod method) {
  std::mt19937 random(state.range());
  std::vector<Crowd> lap(kTurnsPerLap);
  for (int turn = 0; turn < kTurnsPerLap; ++turn) lap[turn] = CrowdAt(turn, state.range() / 100.0F, random);
  BeamLayout beams;
  for (int ring = 0; ring < 16; ++ring) beams.elevations_rad.push_back(Radians(2.0F * ring - 15));

  Tracker tracker(1, method);
  std::vector<TrackReport> reports;
  int turn = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    const Instant time{++turn * 100ms};
    Crowd& crowd = lap[turn % kTurnsPerLap];
    for (Cluster& cluster : crowd.clusters) cluster.time = time;
    tracker.Update({0, &beams, {}, 100ms, time, {}, 0, kFullTurn<float>, crowd.detections});
    tracker.Report(time, {}, reports);
  }
  state.counters["tracks"] = reports.size();
  state.counters["moving"] = std::ranges::count(reports, true, &TrackReport::moving);
}

// By the spacing in centimetres. In the crush, all gates hang together.
BENCHMARK_CAPTURE(TrackCrowd, gnn, AssociationMethod::kGnn)->Arg(200)->Arg(60)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(TrackCrowd, jpda, AssociationMethod::kJpda)
    ->Arg(200)
    ->Arg(60)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace lookout
