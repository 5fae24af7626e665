#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/base/time.hpp"
#include "core/geometry/pose.hpp"
#include "core/tracking/association_method.hpp"
#include "core/tracking/box_frame.hpp"
#include "core/tracking/sweep.hpp"
#include "core/tracking/track_report.hpp"

namespace lookout {

// A cluster that is the whole of an established track, and nothing else.
struct CleanMatch {
  std::uint64_t track = 0;
  const Cluster* cluster = nullptr;
  Eigen::Vector2d position_m = Eigen::Vector2d::Zero();
  Eigen::Vector2d travel_mps = Eigen::Vector2d::Zero();  // Zero unless it is moving.
  bool has_travelled = false;
};

// Follows obstacles in the odometry frame. It allocates only when it is made.
class Tracker {
 public:
  explicit Tracker(std::size_t lidar_count, AssociationMethod method = kDefaultAssociation);
  Tracker(Tracker&&) noexcept;
  Tracker& operator=(Tracker&&) noexcept;
  ~Tracker();

  void Update(const Sweep& sweep);
  void Update(const BoxFrame& frame);

  // Of the last sweep, and valid for as long as its clusters.
  [[nodiscard]] std::span<const CleanMatch> clean_matches() const;

  // Whether another track goes along right beside it, as a trolley does with whoever pushes it.
  [[nodiscard]] bool HasCompany(const CleanMatch& match) const;

  // The poses so far were wrong: nothing is known to have moved.
  void ForgetMotion();

  // Replaces `reports` with every track that is alive at `time`, seen from the vehicle. One that rests on a
  // detector's word is left out while the detector keeps missing it.
  void Report(Instant time, const EgoState& ego, std::vector<TrackReport>& reports) const;

  // For something that is reported beside its tracks.
  std::uint64_t TakeId();

  // Obstacles that were left out for want of room, since the start.
  [[nodiscard]] std::uint64_t overflow_count() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace lookout
