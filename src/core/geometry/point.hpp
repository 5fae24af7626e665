#pragma once

#include <cmath>
#include <cstddef>

namespace lookout {

// One lidar return: x forward, y left, z up. Laid out as in a KITTI file, and moved as one 16-byte word.
struct Point {
  float x_m = 0;
  float y_m = 0;
  float z_m = 0;
  float intensity = 0;
};

// The most points that one vector instruction takes.
constexpr std::size_t kPointBatch = 8;

// A beam that brought nothing back is kept in its place with NaN coordinates, or in some files as zeros.
inline bool IsReturn(const Point& point) {
  return std::isfinite(point.x_m) && std::isfinite(point.y_m) && std::isfinite(point.z_m) &&
         (point.x_m != 0 || point.y_m != 0 || point.z_m != 0);
}

}  // namespace lookout
