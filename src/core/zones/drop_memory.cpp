#include "core/zones/drop_memory.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lookout {
namespace {

constexpr std::size_t kMostSighted = 16 * kWedgeCount;
constexpr std::size_t kMostRemembered = 2048;
constexpr float kRememberedSpacingM = 0.15F;

// Far rings lie metres apart. An edge is not supposed much nearer than it is proved.
constexpr float kLeastShareOfProof = 0.7F;

// A place is about to be lost from sight when the lowest beam would pass less than this far beneath it.
constexpr float kRimDepthM = 0.25F;

// The last ground that was seen may lie this far before an edge, and the first void as far behind.
constexpr float kEdgeDoubtM = 0.3F;

// A blind vehicle forgets nothing. One that sees forgets what it is clear of.
bool IsNearTheCone(const Moment& moment, const Eigen::Vector2f& place_m) {
  constexpr float kFarthestM = 10;
  return place_m.norm() < kFarthestM && moment.LowestBeamOver(place_m) > -kRimDepthM;
}

// Between two rings a short ramp looks like a step. But the lowest ring runs down a ramp, and leaps over a
// step.
bool IsFoundToBeGround(const Moment& moment, const Eigen::Vector2f& place_m) {
  return std::ranges::any_of(moment.sights, [&](const LidarSight& sight) {
    return sight.HasFeltGroundAt(place_m, moment.twist, moment.time);
  });
}

}  // namespace

DropMemory::DropMemory() : sighted_(kMostSighted) {
  remembered_.reserve(kMostRemembered);
  ledges_.reserve(kMostSighted + kMostRemembered);
  doubts_.reserve(kMostSighted);
}

void DropMemory::Add(const Sweep& sweep, std::span<const Drop> drops) {
  for (const Drop& drop : drops) {
    const Eigen::Isometry2d into_world =
        (sweep.sensor_pose * Travel(sweep.twist, Seconds(drop.time - sweep.time))).Transform();
    const bool has_edge = drop.last_ground_m > 0;
    const float from_m = has_edge ? std::max(drop.last_ground_m, kLeastShareOfProof * drop.void_m) : 0;
    sighted_.push_back({.from_m = into_world * (from_m * drop.along).cast<double>(),
                        .void_m = into_world * (drop.void_m * drop.along).cast<double>(),
                        .expiry = sweep.time + TurnAndAHalf(sweep.turn_period),
                        .has_edge = has_edge});
  }
}

void DropMemory::Remember(const Eigen::Vector2d& place_m) {
  const auto is_beside = [&](const Eigen::Vector2d& other_m) {
    return (other_m - place_m).squaredNorm() < kRememberedSpacingM * kRememberedSpacingM;
  };
  // When it is full, the edge is kept, which was met first, and what lies behind it is left out.
  if (remembered_.size() < kMostRemembered && std::ranges::none_of(remembered_, is_beside))
    remembered_.push_back(place_m);
}

void DropMemory::Recall(const Moment& moment) {
  const Eigen::Isometry2d into_vehicle = moment.pose.Inverse().Transform();
  const auto in_vehicle = [&](const Eigen::Vector2d& place_m) -> Eigen::Vector2f {
    return (into_vehicle * place_m).cast<float>();
  };
  if (moment.sights.empty()) sight_began_m_ = moment.pose.position_m;
  std::erase_if(remembered_, [&](const Eigen::Vector2d& place_m) {
    return !IsNearTheCone(moment, in_vehicle(place_m)) || IsFoundToBeGround(moment, in_vehicle(place_m));
  });
  ledges_.clear();
  for (const Eigen::Vector2d& place_m : remembered_) {
    // Each stands for its neighbourhood, so that no direction slips through between two.
    const Eigen::Vector2f along = in_vehicle(place_m).normalized();
    const Eigen::Vector2f edge_m = in_vehicle(place_m) - along * kEdgeDoubtM;
    const Eigen::Vector2f aside_m = Eigen::Vector2f(-along.y(), along.x()) * kRememberedSpacingM;
    ledges_.push_back({edge_m - aside_m, edge_m + aside_m});
  }

  while (!sighted_.empty() && sighted_.front().expiry < moment.time) sighted_.pop_front();
  doubts_.clear();
  for (Sighted& drop : sighted_) {
    const Ledge way{in_vehicle(drop.from_m), in_vehicle(drop.void_m)};
    if (drop.has_edge) {
      ledges_.push_back(way);
      if (std::exchange(drop.is_new, false) && IsNearTheCone(moment, way[1])) Remember(drop.void_m);
    } else if ((drop.from_m - sight_began_m_).norm() < (drop.void_m - drop.from_m).norm() / 2) {
      // Any other edge would have been seen on its way into the cone. Without one, the ground has sloped
      // down.
      doubts_.push_back(way);
    }
  }
}

}  // namespace lookout
