#pragma once

#include <Eigen/Core>
#include <array>
#include <optional>
#include <span>
#include <vector>

#include "core/map/surface_map.hpp"
#include "core/motion/kinematics.hpp"
#include "core/motion/return_sampler.hpp"

namespace lookout {

// Where the lidars and the floor are on the vehicle.
struct SensorRig {
  std::array<Eigen::Vector3f, 8> lidars_m;
  std::optional<float> floor_m;  // Its height in the vehicle frame, once that is known.
  Eigen::Vector3f up =
      Eigen::Vector3f::UnitZ();  // Of the ground that it has lately been on, in the map's frame.
  float tilt_doubt_rad = 0.1F;   // The most that the vehicle's attitude may be off.
};

// Puts returns where they were when they were measured, going by one pose and twist.
class Placer {
 public:
  Placer(const Kinematics& motion, const SensorRig& rig);

  // In the vehicle frame of the motion's time.
  [[nodiscard]] Eigen::Vector3f Deskewed(const Eigen::Vector3f& place_m, float before_s) const {
    const Eigen::Vector3f pace_mps = velocity_mps_ + rate_radps_.cross(place_m);
    return place_m - before_s * (pace_mps - before_s / 2 * rate_radps_.cross(pace_mps));
  }

  [[nodiscard]] float SecondsBefore(const SampledReturn& sample) const {
    return 1e-9F * static_cast<float>((time_ - sample.time).count());
  }

  [[nodiscard]] MapPoint InMap(const SampledReturn& sample) const {
    // Wide enough for rough ground, and for the error of the attitude far away.
    constexpr float kFloorBandM = 0.05F;
    constexpr float kFloorBandSlope = 0.008F;
    const Eigen::Vector3f arm_m = rotation_ * Deskewed(sample.place_m, SecondsBefore(sample));
    const Eigen::Vector3f sight_m = arm_m - lidars_m_[sample.lidar];
    const float off_floor_m = std::abs(up_.dot(arm_m) - floor_m_) - kFloorBandM;
    const float range_m = sight_m.head<2>().cwiseAbs().maxCoeff();
    return {position_m_ + arm_m.cast<double>(), sight_m, off_floor_m < kFloorBandSlope * range_m,
            off_floor_m < tilt_doubt_rad_ * range_m};
  }

  [[nodiscard]] const Eigen::Matrix3f& rotation() const { return rotation_; }

 private:
  Instant time_;
  Eigen::Vector3d position_m_;
  Eigen::Matrix3f rotation_;
  Eigen::Vector3f velocity_mps_;
  Eigen::Vector3f rate_radps_;
  std::array<Eigen::Vector3f, 8> lidars_m_;
  Eigen::Vector3f up_;
  float tilt_doubt_rad_;
  float floor_m_;
};

// The level directions in which the vehicle is adrift: nothing tells how it moves along them.
struct Drift {
  int count = 0;  // Of 2.
  Eigen::Vector2f weakest =
      Eigen::Vector2f::UnitX();  // In the map's frame: the one that fewest surfaces face.
};

// A return on a surface, with the pose at which it was found there.
struct SurfaceMatch {
  std::uint32_t sample = 0;
  SurfaceMap::VoxelId voxel = 0;
  Eigen::Vector3f normal;  // In the map's frame.
  float miss_m = 0;
  float variance_m2 = 0;
  float before_s = 0;
  bool is_guess = false;
  Eigen::Matrix<float, 6, 1> slope;          // Of the miss, by a step of the pose.
  Eigen::Matrix<float, 6, 1> trusted_slope;  // Without the parts that noise in the normal could explain.
  float weight = 1;

  [[nodiscard]] bool is_upright() const { return std::abs(normal.z()) < 0.7F; }
  [[nodiscard]] bool Fits(float now_m) const { return now_m * now_m < 9 * variance_m2; }
};

// A step of the pose and then one of the twist.
using MotionStep = Eigen::Matrix<double, 12, 1>;
using MotionMatrix = Eigen::Matrix<double, 12, 12>;

// What the matches say of a step from the motion at which they were found.
struct MatchEvidence {
  MotionMatrix information = MotionMatrix::Zero();
  MotionStep pull = MotionStep::Zero();
};

// Matches returns to a map's surfaces. It allocates only when it is made.
class ScanMatcher {
 public:
  explicit ScanMatcher(std::size_t most_samples);

  void Match(std::span<const SampledReturn> samples, const Placer& placer, const Drift& drift,
             SurfaceMap& map);

  // What may be carried then holds the pose only where nothing else does.
  void DoubtWhatMayBeCarried(std::span<const SampledReturn> samples);

  // A match weighs the less the farther it misses after `step`, measured against its own noise and against
  // `doubt`, the variances of the pose.
  [[nodiscard]] MatchEvidence Weigh(const MotionStep& step, const Vector6d& doubt, bool with_twist) const;

  [[nodiscard]] static float MissAfter(const SurfaceMatch& match, const Eigen::Matrix<float, 12, 1>& step) {
    return match.miss_m + match.slope.dot(step.head<6>() - match.before_s * step.tail<6>());
  }

  [[nodiscard]] std::span<const SurfaceMatch> matches() const { return matches_; }

  // Whether the map needs no more returns where that sample lies.
  [[nodiscard]] bool IsMapped(std::size_t sample) const { return is_mapped_[sample] != 0; }

 private:
  std::vector<SurfaceMatch> matches_;
  std::vector<std::uint8_t> is_mapped_;
};

}  // namespace lookout
