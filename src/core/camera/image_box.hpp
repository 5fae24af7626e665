#pragma once

#include <Eigen/Geometry>
#include <cstdint>

namespace lookout {

// As numbered in detections.proto. Most detectors know no cyclist, but a person and a two-wheeler.
enum class BoxLabel : std::uint8_t { kOther, kPerson, kTwoWheeler, kCyclist, kVehicle };

// Something that a detector found in a picture.
struct ImageBox {
  Eigen::AlignedBox2f bounds_px;
  BoxLabel label = BoxLabel::kOther;
  float probability = 0;
};

inline float SharedArea(const Eigen::AlignedBox2f& a, const Eigen::AlignedBox2f& b) {
  return a.intersection(b).sizes().cwiseMax(0).prod();
}

inline float IntersectionOverUnion(const Eigen::AlignedBox2f& a, const Eigen::AlignedBox2f& b) {
  const float shared = SharedArea(a, b);
  return shared > 0 ? shared / (a.volume() + b.volume() - shared) : 0;
}

}  // namespace lookout
