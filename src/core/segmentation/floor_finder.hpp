#pragma once

#include <Eigen/Core>
#include <array>
#include <cmath>
#include <optional>
#include <span>

#include "core/segmentation/range_profile.hpp"

namespace lookout {

// The plane that the vehicle stands on, in the levelled frame.
struct Floor {
  float sensor_height_m = 0;
  Eigen::Vector2f gradient = Eigen::Vector2f::Zero();  // Rise per metre along x and y.

  [[nodiscard]] float TiltRad() const { return std::atan(gradient.norm()); }

  // Along the axes of a vehicle with that tilt.
  [[nodiscard]] Floor Untilted(const Eigen::Matrix3f& tilt) const {
    const Eigen::Vector3f up = tilt.transpose() * Eigen::Vector3f(-gradient.x(), -gradient.y(), 1);
    return {sensor_height_m / up.z(), -up.head<2>() / up.z()};
  }
};

// Finds the floor, and with it the sensor's height, from the nearest returns all around.
class FloorFinder {
 public:
  // It takes one wedge in this many.
  static constexpr int kWedgeStride = 8;

  static constexpr float kUnseenDepthM = 0.5F;

  // Each turn's worth of samples gives a new floor. If they show none, the last one found stands.
  void Sample(const Wedge& wedge, std::span<const ProfileBin> profile);
  void DropSamples();

  // Null if none was ever seen.
  [[nodiscard]] const std::optional<Floor>& floor() const { return floor_; }

  // Whether the last samples showed it; whether there were some and all lay above the sensor; and the lowest.
  [[nodiscard]] bool is_in_sight() const { return is_in_sight_; }
  [[nodiscard]] bool is_all_overhead() const { return is_all_overhead_; }
  [[nodiscard]] float lowest_m() const { return lowest_m_; }

  // How high above the ground returns may still be ground. The smoother the floor, the lower the things that
  // show.
  [[nodiscard]] float ground_thickness_m() const { return ground_thickness_m_; }

  // A floor that is out of sight is put well below the lowest return, so that nothing is mistaken for it.
  [[nodiscard]] Floor Assumed() const {
    return floor_.value_or(Floor{.sensor_height_m = kUnseenDepthM - lowest_m_});
  }

 private:
  static constexpr float kThinnestGroundM = 0.04F;
  static constexpr float kThickestGroundM = 0.08F;
  static constexpr int kSamplesPerWedge = 8;
  static constexpr int kMaxSamples = kWedgeCount / kWedgeStride * kSamplesPerWedge;
  using Samples = Eigen::Array<float, kMaxSamples, 1>;

  // How many samples lie on a plane, and under it.
  struct Support {
    float on = 0;
    float under = 0;
  };

  void Fit();
  [[nodiscard]] float Thickness(const Floor& floor) const;
  [[nodiscard]] Samples Heights(const Floor& floor) const;
  [[nodiscard]] Support SupportOf(const Floor& floor) const;
  [[nodiscard]] bool IsStoodOn(const Floor& floor) const;
  [[nodiscard]] Floor Refined(const Floor& floor) const;

  Samples x_m_ = Samples::Zero();
  Samples y_m_ = Samples::Zero();
  Samples z_m_ = Samples::Zero();
  Samples flat_ = Samples::Zero();   // 1 for a sample that may be floor; the foot of a wall only bounds it.
  Samples taken_ = Samples::Zero();  // 1 for every sample.
  std::array<int, kWedgeCount / kWedgeStride> wedge_ends_{};
  int count_ = 0;
  int wedge_count_ = 0;
  std::optional<Floor> floor_;
  bool is_in_sight_ = false;
  bool is_all_overhead_ = false;
  float lowest_m_ = 0;
  float ground_thickness_m_ = kThickestGroundM;
};

}  // namespace lookout
