#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/time.hpp"
#include "core/geometry/pose.hpp"
#include "core/motion/landmark.hpp"

namespace lookout {

// A landmark along the odometry frame's axes, but measured from a place nearby, so that floats will do.
struct PlacedLandmark {
  Eigen::Vector2f place_m = Eigen::Vector2f::Zero();
  Eigen::Vector2f normal = Eigen::Vector2f::Zero();
};

// Places landmarks as if the vehicle had `pose` at `time` and moved with `twist` around it.
class Placement {
 public:
  Placement(const PlanarPose& pose, const Twist& twist, Instant time);

  [[nodiscard]] PlacedLandmark operator()(const Landmark& landmark) const;

  // The map square that places are measured from, and the vehicle's own place.
  [[nodiscard]] const Eigen::Vector2i& origin() const { return origin_; }
  [[nodiscard]] const Eigen::Vector2f& vehicle_m() const { return vehicle_m_; }

  // From the vehicle's axes to the odometry frame's.
  [[nodiscard]] const Eigen::Matrix2f& rotation() const { return rotation_; }

  [[nodiscard]] float SecondsAfter(const Landmark& landmark) const {
    return static_cast<float>(Seconds(landmark.time - time_));
  }

 private:
  Instant time_;
  Eigen::Vector3f twist_;
  Eigen::Vector2i origin_;
  Eigen::Vector2f vehicle_m_;
  Eigen::Matrix2f rotation_;
};

// The landmarks around the vehicle, one to a square. Its size is fixed: a square gives way to the one 128 m
// on.
class LandmarkMap {
 public:
  static constexpr float kSquareM = 0.5F;

  LandmarkMap();

  void Clear() { ++generation_; }
  void Add(const Placement& placement, const Landmark& landmark);

  // The nearest landmark of the same sort, in the squares around `seen`.
  [[nodiscard]] std::optional<PlacedLandmark> Match(const Placement& placement,
                                                    const PlacedLandmark& seen) const;

 private:
  static constexpr int kSide = 256;

  struct Square {
    Eigen::Vector2i index = Eigen::Vector2i::Zero();
    PlacedLandmark landmark;  // From the square's corner.
    Instant confirmed;
    std::uint32_t generation = 0;
  };

  [[nodiscard]] static std::size_t Slot(const Eigen::Vector2i& index) {
    return (index.y() & (kSide - 1)) * kSide + (index.x() & (kSide - 1));
  }
  [[nodiscard]] bool Holds(const Square& square, const Eigen::Vector2i& index) const;

  std::vector<Square> squares_;
  std::uint32_t generation_ = 1;
  Instant now_;
};

}  // namespace lookout
