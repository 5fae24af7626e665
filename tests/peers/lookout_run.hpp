#pragma once

#include <vector>

#include "core/geometry/pose.hpp"
#include "core/perception/health.hpp"
#include "core/segmentation/cluster.hpp"
#include "peers/scans.hpp"
#include "peers/segmentation.hpp"

namespace lookout::peers {

// A cluster that outlives its segmenter. Moving it keeps its spans valid.
class KeptCluster {
 public:
  explicit KeptCluster(const Cluster& cluster);
  KeptCluster(KeptCluster&&) noexcept = default;

  [[nodiscard]] const Cluster& get() const { return cluster_; }

 private:
  std::vector<Point> points_;
  std::vector<FacePoint> face_;
  Cluster cluster_;
};

// What the whole pipeline, with every default and with learning on, made of a drive.
struct LookoutRun {
  std::vector<std::vector<KeptCluster>> clusters;  // By scan.
  std::vector<PlanarPose> poses;                   // Likewise.
  StageTimes stage_times{};                        // For a scan, in each stage's quickest pass.

  [[nodiscard]] Duration operator[](Stage stage) const {
    return stage_times[static_cast<std::size_t>(stage)];
  }
};

LookoutRun RunLookout(const Scans& drive);

// The same pipeline, labelling each point so that it can be scored. The daemon does not, so this gives no
// times.
Segment StartLabellingLookout();

}  // namespace lookout::peers
