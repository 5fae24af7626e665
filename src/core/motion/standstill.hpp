#pragma once

#include <boost/circular_buffer.hpp>
#include <optional>
#include <span>

#include "core/motion/scan_matcher.hpp"

namespace lookout {

// Holds the pose of a vehicle that stands. When what it sees begins to move, either the vehicle or a queue
// beside it has started, and the greater part of the view does not tell which. It is the queue if anything
// clear of the vehicle keeps its place, for that would otherwise have had to start at the very same moment
// and pace.
class Standstill {
 public:
  enum class Verdict : std::uint8_t { kNone, kOthersMoved };

  // After each correction of `motion` by `matches`, which were found a `step` before it.
  Verdict Update(const Kinematics& motion, std::span<const SampledReturn> samples,
                 std::span<const SurfaceMatch> matches, const MotionStep& step, Duration turn_period,
                 SurfaceMap& map);

  // Another sensor has shown that it moves, or its pose is lost.
  void End() {
    anchor_.reset();
    calm_.reset();
  }

  // Where it stands, and since when.
  [[nodiscard]] const std::optional<Kinematics>& anchor() const { return anchor_; }

  // Whether the pose has begun to leave it.
  [[nodiscard]] bool is_disturbed() const { return disturbed_; }

  // Whether what fills the view has been found to move, since it stopped.
  [[nodiscard]] bool is_contested() const { return contested_since_.has_value(); }

 private:
  struct Vote {
    Instant time;
    SurfaceMap::VoxelId voxel;
    bool is_for_standing;
  };

  void Settle(const Kinematics& motion);
  void TakeVotes(const Kinematics& motion, std::span<const SampledReturn> samples,
                 std::span<const SurfaceMatch> matches, const MotionStep& step, const SurfaceMap& map);
  [[nodiscard]] std::size_t CountWitnesses() const;

  std::optional<Kinematics> anchor_;
  std::optional<Kinematics> calm_;  // Where it has been for a while, with the time at which it got there.
  Vector6d calm_sum_ = Vector6d::Zero();
  int calm_count_ = 0;
  bool disturbed_ = false;
  std::optional<Instant> contested_since_;
  std::optional<Instant> voting_since_;
  boost::circular_buffer<Vote> votes_{2048};
};

}  // namespace lookout
