#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/base/time.hpp"
#include "core/geometry/point.hpp"

namespace lookout::peers {

constexpr int kNoCluster = -1;

// What a method made of each point of a scan.
struct Segmentation {
  explicit Segmentation(std::size_t point_count)
      : is_ground(point_count), clusters(point_count, kNoCluster) {}

  std::vector<std::uint8_t> is_ground;
  std::vector<int> clusters;

  // Neither includes putting the points into the method's own type.
  Duration ground_time{};
  Duration cluster_time{};
};

// Takes the scans of one drive in turn, and may remember them.
using Segment = std::function<Segmentation(std::span<const Point>)>;

struct SegmentingPeer {
  std::string ground_name;  // Empty if another peer has the same way with the ground.
  std::string name;
  std::function<Segment()> start;
};

}  // namespace lookout::peers
