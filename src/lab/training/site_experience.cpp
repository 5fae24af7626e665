#include "lab/training/site_experience.hpp"

#include <algorithm>

#include "core/perception/perception.hpp"
#include "lab/simulation/simulated_lidar.hpp"
#include "sensors/lidars/makers.hpp"

namespace lookout {
namespace {

std::optional<Kind> TrueKindAt(const Truth& truth, const TrackReport& track) {
  constexpr float kOnItM = 0.3F;
  constexpr float kClearOfItM = 0.8F;
  std::optional<Kind> kind = Kind::kUnknown;
  for (const TrueObject& object : truth.objects) {
    if (object.kind == Kind::kUnknown) continue;
    const float gap_m = (object.box.centre_m - track.box.centre_m).norm() - object.box.length_m / 2;
    if (gap_m < kOnItM && track.box.length_m < object.box.length_m + 2 * kOnItM) return object.kind;
    if (gap_m < kClearOfItM + track.box.length_m / 2) kind.reset();
  }
  return kind;
}

class Witness : public PerceptionObserver {
 public:
  explicit Witness(const SimulatedLidar& lidar) : lidar_(lidar) {}

  void OnObservation(const Observation& observation) override {
    observations.push_back({observation, std::nullopt});
  }

  void OnSnapshot(const Snapshot& snapshot) override {
    if (told_ == observations.size()) return;
    const Truth truth = lidar_.TruthAt(snapshot.time);
    for (; told_ < observations.size(); ++told_) {
      const auto track =
          std::ranges::find(snapshot.tracks, observations[told_].observation.track, &TrackReport::id);
      if (track != snapshot.tracks.end()) observations[told_].truth = TrueKindAt(truth, *track);
    }
  }

  std::vector<TrueObservation> observations;

 private:
  const SimulatedLidar& lidar_;
  std::size_t told_ = 0;
};

}  // namespace

SiteExperience LiveThrough(const Scene& scene, Duration length, PerceptionOptions options,
                           const std::function<void()>& progress) {
  options.lidars.resize(1);
  options.lidars.front().segmenter.mount = scene.sensor.mount;
  options.learns = true;
  SimulatedLidar lidar(scene);
  Witness witness(lidar);
  Perception perception(options, MakeLidarDecoder, witness);
  for (Instant now, told; now < Instant(length);) {
    const SimulatedPacket& packet = lidar.NextPacket();
    now = packet.time;
    perception.Process(Datagram{.lidar = 0, .payload = packet.bytes, .arrival = now, .drops = {}});
    if (now - told < std::chrono::seconds(1)) continue;
    told = now;
    progress();
  }
  return {std::move(witness.observations), length};
}

}  // namespace lookout
