#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/geometry/point.hpp"

namespace lookout {

// A box that is drawn exactly around a part must hold its noisy returns too.
constexpr float kRangeNoiseM = 0.05F;

// From the sensor, along the vehicle's axes.
struct MaskedBox {
  std::array<float, 3> centre_m{};
  std::array<float, 3> half_size_m{};
  bool casts_shadow = false;  // One that holds the sensor does not say what it blocks.
};

struct Levelling {
  std::array<float, 9> rotation{};                       // Of the mount, row by row.
  std::array<float, 9> tilt{1, 0, 0, 0, 1, 0, 0, 0, 1};  // Of the vehicle, likewise.
  float intensity_scale = 1;
  float min_range_m = 0;
  float max_range_m = 0;
  std::span<const MaskedBox> body;
  float sweep_sign = -1;  // -1 if the beam moves clockwise seen from above, as on an upright Velodyne.
};

constexpr std::int32_t kNoWedge = -1;

// Turns points into the levelled frame and finds each one's wedge: kNoWedge if it is out of range, masked or
// NaN. The results have room for whole batches.
void LevelPoints(const Levelling& levelling, std::span<const Point> points, Point* levelled,
                 std::int32_t* wedges);

}  // namespace lookout
