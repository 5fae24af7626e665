#pragma once

#include <map>
#include <optional>
#include <ostream>
#include <vector>

#include "core/segmentation/segmenter.hpp"
#include "lab/simulation/simulated_lidar.hpp"

namespace lookout {

// Some turns of a simulated lidar's packets, put through a Segmenter.
class SegmentedScene : private PointLabelSink {
 public:
  struct Return {
    Eigen::Vector3f levelled_m{0, 0, 0};
    ObjectId hit = kHitNothing;
    int times_labelled = 0;
    PointLabel label = PointLabel::kIgnored;
    std::optional<std::uint32_t> cluster;
  };

  struct Found {
    Cluster cluster;  // Without its points.
    Instant collected;

    friend std::ostream& operator<<(std::ostream& out, const Found& found) {
      const Cluster& c = found.cluster;
      return out << "\n"
                 << c.box.length_m << " x " << c.box.width_m << " m at (" << c.box.centre_m.x() << ", "
                 << c.box.centre_m.y() << "), up to " << c.top_m - c.ground_m << " m, at "
                 << Seconds(c.time.time_since_epoch()) << " s";
    }
  };

  // With no `options`, the scene's mount is the configured one.
  explicit SegmentedScene(const Scene& scene, double turns = 2, std::optional<SegmenterOptions> options = {});

  // Of the returns from one object or the ground, the share that got this label.
  [[nodiscard]] double Share(ObjectId hit, PointLabel label) const;

  // The clusters that hold more than a tenth of what an object gives in a turn.
  [[nodiscard]] std::vector<Found> ClustersOf(ObjectId hit) const;

  // The clusters within a range that hold nothing but ground.
  [[nodiscard]] std::vector<Found> Phantoms(float within_m) const;

  std::vector<Return> returns;
  std::map<std::uint32_t, Found> clusters;
  std::optional<Floor> floor;

 private:
  void OnLabel(std::uint64_t index, PointLabel label, std::optional<std::uint32_t> cluster) override;

  double turns_;
};

}  // namespace lookout
