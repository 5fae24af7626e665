#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/time.hpp"
#include "core/geometry/angles.hpp"
#include "core/geometry/point.hpp"

namespace lookout {

// The scan's layout: seen from above, the levelled frame is cut into wedges, numbered in the order in which
// the beam passes them, and each wedge into bins by range. Neighbours are found by index, whatever the beam
// pattern and the mount, and no return is lost to another in the same place.
constexpr int kWedgeCount = 512;
constexpr float kWedgeRad = kFullTurn<float> / kWedgeCount;
constexpr int kBinCount = 512;

// Wedges are counted on from turn to turn, so that there is no seam.
using WedgeNumber = std::int64_t;
constexpr int WedgeSlot(WedgeNumber number) { return static_cast<int>(number & (kWedgeCount - 1)); }

// Bins are 12.5 cm deep up to 16 m, and double at 16, 48 and 112 m: they are the leading bits of a float.
constexpr float kBinOffsetM = 16;
constexpr int kBinShift = 16;

constexpr int RangeBin(float range_m) {
  const int steps = std::bit_cast<int>(range_m + kBinOffsetM) - std::bit_cast<int>(kBinOffsetM);
  return std::clamp(steps >> kBinShift, 0, kBinCount - 1);
}

constexpr float BinRange(int bin) {
  const int middle = (bin << kBinShift) + (1 << (kBinShift - 1));
  return std::bit_cast<float>(std::bit_cast<int>(kBinOffsetM) + middle) - kBinOffsetM;
}

struct Wedge {
  // Unit vectors along its middle, and across it the way the beam moves.
  Eigen::Vector2f along = Eigen::Vector2f::UnitX();
  Eigen::Vector2f across = Eigen::Vector2f::UnitY();

  std::vector<Point> points;           // Levelled returns that wait for the beam to leave the wedge.
  std::vector<std::uint64_t> indices;  // Of those, if anyone wants labels.

  [[nodiscard]] float Range(const Point& point) const {
    return along.x() * point.x_m + along.y() * point.y_m;
  }
  [[nodiscard]] float Side(const Point& point) const {
    return across.x() * point.x_m + across.y() * point.y_m;
  }
};

}  // namespace lookout
