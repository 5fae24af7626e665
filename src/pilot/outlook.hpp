#pragma once

#include <Eigen/Geometry>
#include <optional>
#include <span>
#include <vector>

#include "core/geometry/directions.hpp"
#include "core/geometry/shapes.hpp"
#include "lookout/v1/snapshot.pb.h"
#include "pilot/navigation/situation.hpp"

namespace lookout {

// What a snapshot means for driving. All is along the odometry frame's axes, from the vehicle.
class Outlook {
 public:
  // Nothing if the snapshot is blind, in doubt of the vehicle's motion, or holds what this release cannot
  // read.
  static std::optional<Outlook> Of(const v1::Snapshot& snapshot);

  // Whether a round vehicle may drive so: it could stop short of everything that is there or is not seen, and
  // keeps clear of where everything that moves is going.
  [[nodiscard]] bool Allows(const Eigen::Vector2f& wish_mps, float radius_m) const;

  // If standing still would be in the way of traffic: that of these wishes which gets farthest out of it.
  [[nodiscard]] std::optional<Eigen::Vector2f> Escape(std::span<const Eigen::Vector2f> wishes_mps,
                                                      float radius_m) const;

  // Whether some direction near that way is not seen at all.
  [[nodiscard]] bool IsUnknownTowards(const Eigen::Vector2f& way) const;

  [[nodiscard]] float FreeRangeTowards(const Eigen::Vector2f& way) const;

  Eigen::Vector2d position_m;  // In the odometry frame.
  float heading_rad = 0;
  Eigen::Vector2f velocity_mps;
  std::vector<Disc> people;                 // And all else that is small and moves; the nearest first.
  std::vector<Eigen::Vector2f> fixtures_m;  // Where the free space ends at something that does not move.

 private:
  // What moves, or may at any moment.
  struct Actor {
    OrientedBox box;
    Eigen::Vector2f velocity_mps;
    bool is_traffic = false;  // It is large or fast, and cannot step aside.
    bool is_new = false;      // It is small, and too new for its pace to be known.

    [[nodiscard]] bool Meets(const Eigen::Vector2f& wish_mps, float radius_m) const;
    // How far beside it the vehicle's centre would pass.
    [[nodiscard]] float MissM(const Eigen::Vector2f& wish_mps) const;
  };

  [[nodiscard]] bool HasRoomFor(const Eigen::Vector2f& wish_mps, float radius_m) const;
  void AddTrack(const v1::Track& track);
  void AddFreeSpace(const v1::Snapshot& snapshot);
  [[nodiscard]] bool IsOfMover(const Eigen::Vector2f& place_m) const;

  std::array<float, kDirectionCount> free_m_{};  // From the vehicle's own x.
  std::vector<Eigen::Vector2f> limits_m_;        // Of the free space, all round.
  std::vector<Actor> actors_;
};

}  // namespace lookout
