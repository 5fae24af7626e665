#pragma once

#include <span>

#include "geometry/pose.hpp"
#include "lidar/beam_layout.hpp"
#include "lidar/decoded_packet.hpp"
#include "segmentation/cluster.hpp"
#include "segmentation/point_label.hpp"

namespace lookout {

struct SegmenterOptions {
  Mount mount;
  float min_range_m = 0.1F;
  float max_range_m = 200;
};

// Separates one lidar's returns into ground and clusters while its head turns.
class Segmenter {
 public:
  Segmenter(const SegmenterOptions& options, const BeamLayout& beams, PointLabelSink* labels = nullptr);

  void Add(const DecodedPacket& packet);

  // A whole turn in the sensor's frame, in any order.
  void AddCloud(std::span<const Point> cloud, Instant time);

  // No more packets follow: takes the beam to have left everything.
  void Finish();

  // The clusters that the beam has left since the last call, valid until the next.
  std::span<const Cluster> Collect();
};

}  // namespace lookout
