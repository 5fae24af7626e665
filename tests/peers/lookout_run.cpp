#include "peers/lookout_run.hpp"

#include <memory>

#include "core/perception/perception.hpp"
#include "peers/timing.hpp"
#include "sensors/lidars/makers.hpp"

namespace lookout::peers {
namespace {

class Pipeline : private PerceptionObserver, private PointLabelSink {
 public:
  explicit Pipeline(bool labels_points)
      : labels_points_(labels_points), perception_(Options(), MakeLidarDecoder, *this) {}

  void Process(std::span<const Point> points, Instant time) {
    clusters.clear();
    labels = Segmentation(labels_points_ ? points.size() : 0);
    // A scan that has just arrived is in the cache, as is the copy that each peer is given.
    arrived_.assign(points.begin(), points.end());
    perception_.Process(Cloud{arrived_, time});
  }

  // Of the last scan.
  Segmentation labels{0};
  std::vector<const Cluster*> clusters;
  PlanarPose pose;
  StageTimes stage_times{};

 private:
  static PerceptionOptions Options() {
    PerceptionOptions options;
    options.learns = true;
    return options;
  }

  Instant StopwatchTime() override { return ProcessorTime(); }
  PointLabelSink* LabelSink(std::size_t /*lidar*/) override { return labels_points_ ? this : nullptr; }

  void OnLabel(std::uint64_t index, PointLabel label, std::optional<std::uint32_t> cluster) override {
    labels.is_ground.at(index) = label == PointLabel::kGround ? 1 : 0;
    if (cluster) labels.clusters.at(index) = static_cast<int>(*cluster);
  }

  void OnSweep(const Sweep& sweep) override {
    for (const Detection& detection : sweep.detections) clusters.push_back(detection.cluster);
  }

  void OnSnapshot(const Snapshot& snapshot) override {
    pose = snapshot.ego.pose;
    stage_times = snapshot.health.stage_times;
  }

  bool labels_points_;
  std::vector<Point> arrived_;
  Perception perception_;
};

}  // namespace

KeptCluster::KeptCluster(const Cluster& cluster)
    : points_(cluster.points.begin(), cluster.points.end()),
      face_(cluster.face.begin(), cluster.face.end()),
      cluster_(cluster) {
  cluster_.points = points_;
  cluster_.face = face_;
}

LookoutRun RunLookout(const Scans& drive) {
  LookoutRun run;
  run.stage_times.fill(Duration::max());
  for (int pass = 0; pass < kPasses; ++pass) {
    const auto pipeline = std::make_unique<Pipeline>(false);
    StageTimes totals{};
    for (const Scan& scan : drive) {
      pipeline->Process(scan.points, scan.time);
      for (std::size_t stage = 0; stage < kStageCount; ++stage) totals[stage] += pipeline->stage_times[stage];
      if (pass > 0) continue;
      run.poses.push_back(pipeline->pose);
      auto& kept = run.clusters.emplace_back();
      for (const Cluster* cluster : pipeline->clusters) kept.emplace_back(*cluster);
    }
    for (std::size_t stage = 0; stage < kStageCount; ++stage)
      run.stage_times[stage] = std::min(run.stage_times[stage], totals[stage] / std::ssize(drive));
  }
  return run;
}

Segment StartLabellingLookout() {
  return
      [pipeline = std::make_shared<Pipeline>(true), time = Instant()](std::span<const Point> points) mutable {
        pipeline->Process(points, time += std::chrono::milliseconds(100));
        return pipeline->labels;
      };
}

}  // namespace lookout::peers
