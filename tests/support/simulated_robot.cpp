#include "support/simulated_robot.hpp"

#include "sensors/lidars/makers.hpp"
#include "sensors/ouster/ouster.hpp"

namespace lookout {
namespace {

PerceptionOptions WithLidar(PerceptionOptions options, const Mount& mount, const LidarHead& head) {
  if (const std::string metadata = head.Metadata(); !metadata.empty())
    options.lidars.front().decoder.calibration = Ouster().parse_calibration(metadata, "simulated.json", "");
  options.lidars.front().segmenter.mount = mount;
  return options;
}

}  // namespace

SimulatedRobot::SimulatedRobot(const Scene& scene, PerceptionOptions options)
    : lidar_(scene),
      perception_(WithLidar(std::move(options), scene.sensor.mount, lidar_.head()), MakeLidarDecoder, *this) {
}

void SimulatedRobot::RunFor(Duration duration, const std::function<void(const Snapshot&)>& each) {
  each_ = each;
  for (const Instant end = now_ + duration; now_ < end;) {
    SimulatedPacket packet = lidar_.NextPacket();
    now_ = packet.time;
    if (!tamper_ || tamper_(packet)) {
      perception_.Process(Datagram{.lidar = 0, .payload = packet.bytes, .arrival = now_, .drops = {}});
    } else {
      perception_.Tick(now_);
    }
  }
  each_ = {};
}

void SimulatedRobot::OnSnapshot(const Snapshot& snapshot) {
  latest_ = snapshot;
  if (each_) each_(snapshot);
}

std::optional<TrackReport> TrackNear(const Snapshot& snapshot, const Eigen::Vector2f& place_m,
                                     float within_m) {
  std::optional<TrackReport> nearest;
  for (const TrackReport& track : snapshot.tracks) {
    const float distance_m = (track.box.centre_m - place_m).norm();
    if (distance_m > within_m) continue;
    nearest = track;
    within_m = distance_m;
  }
  return nearest;
}

}  // namespace lookout
