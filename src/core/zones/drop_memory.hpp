#pragma once

#include <Eigen/Core>
#include <array>
#include <boost/circular_buffer.hpp>
#include <span>
#include <vector>

#include "core/segmentation/drop_finder.hpp"
#include "core/tracking/sweep.hpp"
#include "core/zones/moment.hpp"

namespace lookout {

// A stretch over which the ground cannot be trusted, in the vehicle frame.
using Ledge = std::array<Eigen::Vector2f, 2>;

// Keeps the drops of the last turn, and those that have since come too near to be seen.
class DropMemory {
 public:
  DropMemory();

  void Add(const Sweep& sweep, std::span<const Drop> drops);

  // Brings the two below up to date.
  void Recall(const Moment& moment);

  [[nodiscard]] std::span<const Ledge> ledges() const { return ledges_; }

  // From a lidar to a drop whose edge was never seen: it may lie anywhere on the way.
  [[nodiscard]] std::span<const Ledge> doubts() const { return doubts_; }

 private:
  struct Sighted {
    Eigen::Vector2d from_m;  // The last ground, or else the lidar.
    Eigen::Vector2d void_m;
    Instant expiry;
    bool has_edge;
    bool is_new = true;
  };

  void Remember(const Eigen::Vector2d& place_m);

  boost::circular_buffer<Sighted> sighted_;
  std::vector<Eigen::Vector2d> remembered_;
  Eigen::Vector2d sight_began_m_ = Eigen::Vector2d::Zero();
  std::vector<Ledge> ledges_;
  std::vector<Ledge> doubts_;
};

}  // namespace lookout
