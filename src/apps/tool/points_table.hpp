#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "apps/tool/playback.hpp"
#include "core/perception/labelled_returns.hpp"
#include "core/rays/beam_layout.hpp"
#include "core/segmentation/point_label.hpp"

namespace lookout {

// Prints every return as a row of CSV, each lidar's in the order of the input. A return waits only until
// those before it have their labels, so memory does not grow with the recording.
class PointsTable : public Playback {
 public:
  // After the run: prints what is left.
  void Finish();

 private:
  void OnCloud(const Cloud& cloud) override;
  void OnRays(std::size_t lidar, const RayBatch& packet) override;
  PointLabelSink* LabelSink(std::size_t lidar) override { return &waiting_.at(lidar); }

  void PrintOldest(std::size_t lidar);

  std::array<LabelledReturns, kMaxLidars> waiting_;
  struct CloudsSoFar {
    std::optional<BeamLayout> beams;
    std::uint32_t count = 0;
  };
  std::array<CloudsSoFar, kMaxLidars> clouds_;
  std::string text_ = "scan,index,x,y,z,intensity,ring,label,cluster,lidar\n";  // Not yet written.
};

}  // namespace lookout
