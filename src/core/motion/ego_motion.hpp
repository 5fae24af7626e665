#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "core/motion/external_odometry.hpp"
#include "core/motion/kinematics.hpp"
#include "core/motion/motion_aids.hpp"
#include "core/motion/motion_estimate.hpp"
#include "core/motion/return_sampler.hpp"

namespace lookout {

class LidarOdometry;

enum class MotionSource : std::uint8_t { kLidar, kExternal, kFixed };

// What a pose has besides its place and heading seen from above.
struct EgoSpace {
  double height_m = 0;
  double roll_rad = 0;
  double pitch_rad = 0;
  Matrix6d covariance = Matrix6d::Zero();  // Of x, y and z, and of turns about those axes.
};

struct MotionHealth : OdometryCounts {
  AidState wheels = AidState::kAbsent;
  AidState imu = AidState::kAbsent;
  ImuCounts imu_samples{};
};

// The vehicle's own motion from the source that is wanted or, failing that, from its lidars.
//
// It keeps two frames. The odometry frame is as true as can be, so a pose in it jumps when a wrong belief is
// mended. The steady frame takes no part in such jumps, which keeps what was seen a moment ago in its place.
class EgoMotion {
 public:
  EgoMotion(MotionSource wanted, std::span<const OdometryLidar> lidars);
  EgoMotion(const EgoMotion&) = delete;
  EgoMotion& operator=(const EgoMotion&) = delete;
  ~EgoMotion();

  void Add(const OdometrySample& sample);
  // As in LidarOdometry.
  void Add(const ImuSample& sample, std::optional<std::size_t> lidar = {});
  void Add(std::size_t lidar, const TimedReturns& returns, Duration turn_period);
  void SetBody(std::span<const Eigen::AlignedBox3f> body);
  void SetFloor(float height_m);

  // Fits the lidars' odometry to the returns so far. Returns true if the motion was far from what was
  // believed, so that what seemed to move until now may not have.
  bool Update(Instant now, Duration turn_period);

  // Of the steady frame.
  [[nodiscard]] const MotionEstimate& estimate() const { return steady_; }

  [[nodiscard]] PlanarPose InOdometryFrame(const PlanarPose& steady_pose) const {
    return steady_frame_ * steady_pose;
  }

  // Turns the vehicle's axes at that time into level ones.
  [[nodiscard]] Eigen::Matrix3f TiltAt(Instant time) const;

  // Of the vehicle's origin, along the vertical of `TiltAt`.
  [[nodiscard]] double HeightAt(Instant time) const;

  // The rest of the pose, in the odometry frame.
  [[nodiscard]] EgoSpace SpaceAt(Instant time) const;

  [[nodiscard]] MotionHealth health() const;
  [[nodiscard]] double driven_m() const { return driven_m_; }

  // How often the motion was lost and found again, which leaves the odometry frame somewhere else.
  [[nodiscard]] std::uint32_t reset_count() const { return reset_count_; }

  // The same of the steady frame, which does not even take part in finding the old place again.
  [[nodiscard]] std::uint32_t steady_reset_count() const { return steady_reset_count_; }

  // How far the heading that was guessed ahead has lately turned out to be off.
  [[nodiscard]] float heading_doubt_rad() const { return static_cast<float>(heading_doubt_rad_); }

  [[nodiscard]] MotionSource wanted() const { return wanted_; }
  [[nodiscard]] MotionSource in_use() const { return in_use_; }
  [[nodiscard]] bool is_known() const { return is_known_; }

 private:
  void CrossCheck(const MotionEstimate& external, Instant now);
  void KeepLevel(const Twist& twist, double seconds);
  bool AdoptExternal(MotionEstimate external);
  bool Adopt(MotionSource source, const MotionEstimate& estimate, bool jumped, bool is_known);

  MotionSource wanted_;
  MotionSource in_use_;
  std::unique_ptr<LidarOdometry> lidar_;
  ExternalOdometry external_;
  Instant last_agreed_;
  Twist contradiction_ = Twist::Zero();  // Of the external twist by the lidars', once it has lasted.

  MotionEstimate steady_;
  PlanarPose source_frame_;                              // In the steady frame.
  PlanarPose steady_frame_;                              // In the odometry frame.
  Eigen::Vector3d level_up_ = Eigen::Vector3d::UnitZ();  // In the frame of the lidars' map.
  double height_m_ = 0;                                  // At the last update.
  double driven_m_ = 0;
  double external_m_ = 0;  // Of that, on external odometry.
  double heading_doubt_rad_ = 0;
  bool has_started_ = false;
  bool is_known_;
  std::optional<Instant> last_held_;  // When the pose last followed from the one before.
  std::uint32_t reset_count_ = 0;
  std::uint32_t steady_reset_count_ = 0;
};

}  // namespace lookout
