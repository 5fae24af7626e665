// Times the paths of one snapshot, for people who mill about within 15 m.

#include <benchmark/benchmark.h>

#include <random>

#include "core/prediction/path_predictor.hpp"

namespace lookout {
namespace {

void PredictOneSnapshot(benchmark::State& state) {
  constexpr Duration kPeriod = std::chrono::milliseconds(20);
  constexpr float kReachM = 15;
  std::mt19937 random(1);
  std::uniform_real_distribution<float> any(-1, 1);
  std::vector<TrackReport> tracks(state.range());
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    tracks[i].id = i + 1;
    tracks[i].moving = true;
    tracks[i].box.centre_m = 0.7F * kReachM * Eigen::Vector2f(any(random), any(random));
    tracks[i].velocity_mps = 1.3F * Eigen::Vector2f(any(random), any(random)).normalized();
  }
  PathPredictor predictor;
  Instant now;
  while (state.KeepRunning()) {
    for (TrackReport& track : tracks) {
      if (track.box.centre_m.norm() > kReachM) track.velocity_mps *= -1;
      track.box.centre_m += track.velocity_mps * Seconds(kPeriod);
    }
    predictor.Predict(BuiltInPathWeights(), now += kPeriod, {}, tracks);
  }
}

BENCHMARK(PredictOneSnapshot)->Arg(10)->Arg(100)->Arg(256)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace lookout

BENCHMARK_MAIN();
