#pragma once

#include <Eigen/Geometry>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "core/base/time.hpp"
#include "core/geometry/pose.hpp"
#include "core/motion/motion_estimate.hpp"
#include "core/rays/ray_batch.hpp"

namespace lookout {

// A return that the odometry works with.
struct SampledReturn {
  Eigen::Vector3f place_m;  // In the vehicle frame of its own time.
  std::uint8_t lidar = 0;
  Instant time;

  // A load, a mast or a trailer keeps pace with the vehicle, and lies in line with it.
  [[nodiscard]] bool MayBeCarried() const { return std::abs(place_m.y()) < (place_m.x() < 0 ? 2.0F : 1.3F); }
};

// The returns of a packet or a cloud, in their sensor's frame.
struct TimedReturns {
  std::span<const Point> points;
  std::span<const Aim> aims;  // Empty if all are of one instant.
  Instant time;
};

// Picks about so many returns a turn from one lidar, whatever its pattern. Far ones are likelier to be
// picked, because there are fewer to each surface, and those of the floor less likely. It leaves out the
// vehicle's own body.
class ReturnSampler {
 public:
  ReturnSampler(std::size_t lidar, const OdometryLidar& options);

  void SetBody(std::span<const Eigen::AlignedBox3f> body);

  // `samples` is filled no further than its capacity.
  void Sample(const TimedReturns& returns, Duration turn_period, float per_turn, std::optional<float> floor_m,
              std::vector<SampledReturn>& samples);

  // Slots in a turn, as counted lately.
  [[nodiscard]] float slots_per_turn() const { return slots_per_turn_; }
  [[nodiscard]] const Eigen::Isometry3f& mount() const { return mount_; }

 private:
  void Count(const TimedReturns& returns, Duration turn_period);

  std::uint8_t lidar_;
  Eigen::Isometry3f mount_;
  float min_range_m_;
  float max_range_m_;
  std::vector<Eigen::AlignedBox3f> body_;

  std::optional<Instant> turn_end_;
  float slots_ = 0;  // These two are of this turn so far.
  float weight_ = 0;
  float slots_per_turn_ = 30'000;
  float weight_per_turn_ = 250'000;
  std::size_t next_slot_ = 0;
  float credit_ = 0;
};

// Steps of about this many slots meet every laser in turn, as none divides a usual count of them.
std::size_t PrimeStride(float slots);

}  // namespace lookout
