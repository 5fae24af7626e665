#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/time.hpp"
#include "geometry/pose.hpp"
#include "tracking/association_method.hpp"
#include "tracking/box_frame.hpp"
#include "tracking/sweep.hpp"
#include "tracking/track_report.hpp"

namespace lookout {

// Follows obstacles in the odometry frame. It allocates only when it is made.
class Tracker {
 public:
  explicit Tracker(std::size_t lidar_count, AssociationMethod method = kDefaultAssociation);
  Tracker(Tracker&&) noexcept;
  Tracker& operator=(Tracker&&) noexcept;
  ~Tracker();

  void Update(const Sweep& sweep);
  void Update(const BoxFrame& frame);

  // The poses so far were wrong: nothing is known to have moved.
  void ForgetMotion();

  // Replaces `reports` with every track that is alive at `time`, seen from the vehicle. One that rests on a
  // detector's word is left out while the detector keeps missing it.
  void Report(Instant time, const EgoState& ego, std::vector<TrackReport>& reports) const;

  // Obstacles that were left out for want of room, since the start.
  [[nodiscard]] std::uint64_t overflow_count() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace lookout
