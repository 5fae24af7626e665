#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "core/base/kind.hpp"
#include "core/motion/external_odometry.hpp"
#include "core/motion/motion_estimate.hpp"
#include "core/segmentation/cluster.hpp"

namespace lookout {

class LidarOdometry;

enum class MotionSource : std::uint8_t { kLidar, kExternal, kFixed };

// The vehicle's own motion from the source that is wanted or, failing that, from its lidars.
//
// It keeps two frames. The odometry frame is as true as can be, so a pose in it jumps when a wrong belief is
// mended. The steady frame takes no part in such jumps, which keeps what was seen a moment ago in its place.
class EgoMotion {
 public:
  explicit EgoMotion(MotionSource wanted);
  EgoMotion(const EgoMotion&) = delete;
  EgoMotion& operator=(const EgoMotion&) = delete;
  ~EgoMotion();

  void Add(const OdometrySample& sample);
  void Add(const Cluster& cluster, const KindProbabilities& kinds, const Eigen::Vector2f& sensor_m);

  // Fits the lidars' odometry to the clusters so far. Returns true if the motion was far from what was
  // believed, so that what seemed to move until now may not have.
  bool Update(Instant now, Duration turn_period);

  // Of the steady frame.
  [[nodiscard]] const MotionEstimate& estimate() const { return steady_; }

  [[nodiscard]] PlanarPose InOdometryFrame(const PlanarPose& steady_pose) const {
    return steady_frame_ * steady_pose;
  }

  // How often the motion was lost and found again, which leaves the odometry frame somewhere else.
  [[nodiscard]] std::uint32_t reset_count() const { return reset_count_; }

  // The same of the steady frame, which does not even take part in finding the old place again.
  [[nodiscard]] std::uint32_t steady_reset_count() const { return steady_reset_count_; }

  // How far the heading that was guessed ahead has lately turned out to be off.
  [[nodiscard]] float heading_doubt_rad() const { return static_cast<float>(heading_doubt_rad_); }

  [[nodiscard]] MotionSource wanted() const { return wanted_; }
  [[nodiscard]] MotionSource in_use() const { return in_use_; }
  [[nodiscard]] bool is_known() const { return is_known_; }
  [[nodiscard]] const OdometryCounts& external_counts() const { return external_.counts(); }

 private:
  void CrossCheck(const MotionEstimate& external, Instant now);
  bool AdoptExternal(MotionEstimate external);
  bool Adopt(MotionSource source, const MotionEstimate& estimate, bool jumped, bool is_known);

  MotionSource wanted_;
  MotionSource in_use_;
  std::unique_ptr<LidarOdometry> lidar_;
  ExternalOdometry external_;
  Instant last_agreed_;
  Twist contradiction_ = Twist::Zero();  // Of the external twist by the lidars', once it has lasted.

  MotionEstimate steady_;
  PlanarPose source_frame_;  // In the steady frame.
  PlanarPose steady_frame_;  // In the odometry frame.
  double heading_doubt_rad_ = 0;
  bool has_started_ = false;
  bool is_known_;
  std::optional<Instant> last_known_;
  std::uint32_t reset_count_ = 0;
  std::uint32_t steady_reset_count_ = 0;
};

}  // namespace lookout
