#include "perception/perception.hpp"

#include <algorithm>

#include "perception/lidar_channel.hpp"

namespace lookout {
namespace {

// Work is done while the head turns, so that little is left when a snapshot falls due.
constexpr float kSweepRad = Radians(30.0F);

// A snapshot may be acted on until two more should have come, and this long after for a busy host.
constexpr Duration kValidityMargin = std::chrono::milliseconds(60);

}  // namespace

Perception::Perception(const PerceptionOptions& options, PerceptionObserver& observer)
    : observer_(observer),
      snapshot_period_(options.snapshot_period),
      stopwatch_(observer),
      classifier_(options.model),
      tracker_(options.lidars.size()) {
  for (const LidarOptions& lidar : options.lidars) {
    lidars_.push_back(std::make_unique<LidarChannel>(lidars_.size(), lidar, observer, stopwatch_));
  }
  detections_.reserve(kUsualMostClusters);
  snapshot_.tracks.reserve(kMaxTracks);
  snapshot_.valid_for = 2 * snapshot_period_ + kValidityMargin;
}

Perception::~Perception() = default;

void Perception::Process(const Datagram& datagram) {
  LidarChannel& lidar = *lidars_.at(datagram.lidar);
  if (!lidar.Add(datagram)) return Tick(datagram.arrival);
  snapshot_.received = datagram.arrival;
  unpublished_input_ = true;
  if (datagram.arrival >= snapshot_due_) {
    Publish(lidar.newest_time());
    ScheduleAfter(datagram.arrival);
  } else if (lidar.uncollected_rad() >= kSweepRad) {
    Track(lidar);
  }
}

void Perception::Process(const Cloud& cloud) {
  LidarChannel& lidar = *lidars_.front();
  lidar.Add(cloud);
  snapshot_.received = cloud.time;
  snapshot_.valid_for = 2 * lidar.turn_period() + kValidityMargin;
  Publish(cloud.time);
}

void Perception::Tick(Instant now) {
  if (now < deadline()) return;
  Publish(now);
  ScheduleAfter(now);
}

void Perception::Finish() {
  Instant end = snapshot_.time;
  for (const auto& lidar : lidars_) {
    lidar->Finish();
    unpublished_input_ |= lidar->uncollected_rad() > 0;
    end = std::max(end, lidar->newest_time());
  }
  if (unpublished_input_) Publish(end);
}

void Perception::Track(LidarChannel& lidar) {
  stopwatch_.Start();
  Sweep sweep;
  const std::span<const Cluster> clusters = lidar.Collect(sweep);
  stopwatch_.Lap(Stage::kCluster);

  sweep.sensor_pose.position_m = sweep.mount.position_m.head<2>().cast<double>();
  detections_.clear();
  for (const Cluster& cluster : clusters) {
    detections_.push_back({&cluster, classifier_.Classify(cluster), sweep.sensor_pose});
  }
  sweep.detections = detections_;
  stopwatch_.Lap(Stage::kClassify);

  tracker_.Update(sweep);
  stopwatch_.Lap(Stage::kTrack);
  observer_.OnSweep(sweep);
}

void Perception::Publish(Instant time) {
  snapshot_.time = std::max(snapshot_.time, time);
  Health& health = snapshot_.health = {};
  for (const auto& lidar : lidars_) {
    lidar->FinishIfSilent(snapshot_.time);
    if (lidar->uncollected_rad() > 0) Track(*lidar);
    lidar->Assess(snapshot_.time, health);
  }
  if (tracker_overflows_.Update(tracker_.overflow_count(), snapshot_.time) > 0)
    health.reasons.Add(Reason::kCapacity);
  SumUp(health);

  stopwatch_.Start();
  tracker_.Report(snapshot_.time, snapshot_.ego, snapshot_.tracks);
  stopwatch_.Lap(Stage::kTrack);
  health.stage_times = stopwatch_.Take();
  snapshot_.scan_index = lidars_.front()->scan_index();
  observer_.OnSnapshot(snapshot_);
  ++snapshot_.sequence;
  unpublished_input_ = false;
}

// Keeps to the beat, but never catches up on snapshots that were missed.
void Perception::ScheduleAfter(Instant now) {
  snapshot_due_ += snapshot_period_;
  if (snapshot_due_ <= now) snapshot_due_ = now + snapshot_period_;
}

}  // namespace lookout
