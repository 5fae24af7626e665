#pragma once

#include <Eigen/Core>
#include <cstdint>

#include "core/tracking/outline.hpp"
#include "core/tracking/sighting.hpp"

namespace lookout {

// The space between two heights over an outline.
struct Prism {
  Outline outline;
  float bottom_m = 0;
  float top_m = 0;
};

// The space that a track answers for: all that the lidars last saw of it. Sightings come in rounds, and a
// round ends when a lidar comes by again.
class Coverage {
 public:
  enum class Relation : std::uint8_t {
    kNext,      // Replaces its lidar's sighting of a turn before.
    kLesser,    // The same, but of much less: the rest may follow in this turn, and stays covered.
    kSameTurn,  // Adds to its lidar's sighting of this turn.
    kAfterGap,  // Replaces everything.
  };

  // The obstacle has come `way_m` since the last sighting. Outlines are joined along `axis`.
  void Add(const Sighting& sighting, Relation relation, const Eigen::Vector2d& way_m,
           const Eigen::Vector2d& axis);

  [[nodiscard]] const Prism& all() const { return all_; }
  [[nodiscard]] const Prism& this_round() const { return round_; }

 private:
  Prism all_;
  Prism round_;
  std::uint32_t round_lidars_ = 0;  // One bit each.
};

}  // namespace lookout
