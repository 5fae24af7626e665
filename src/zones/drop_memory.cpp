#include "zones/drop_memory.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "geometry/polygon.hpp"

namespace lookout {
namespace {

constexpr std::size_t kMostSighted = 16 * kWedgeCount;
constexpr std::size_t kMostRemembered = 2048;
constexpr float kRememberedSpacingM = 0.15F;

// Far rings lie metres apart. An edge is not supposed much nearer than it is proved.
constexpr float kLeastShareOfProof = 0.7F;

// A place is about to be lost from sight when the lowest beam would pass less than this far beneath it.
constexpr float kRimDepthM = 0.15F;

bool IsOnTheWay(const Brink& way, const Eigen::Vector2f& place_m) {
  const Eigen::Vector2f along = (way[1] - way[0]).normalized();
  const float onward_m = along.dot(place_m - way[0]);
  return onward_m > 0 && std::abs(Cross(along, place_m - way[0])) < kRememberedSpacingM;
}

}  // namespace

DropMemory::DropMemory() : sighted_(kMostSighted) {
  remembered_.reserve(kMostRemembered);
  brinks_.reserve(kMostSighted + kMostRemembered);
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
  // A blind vehicle forgets nothing. One that sees forgets what it is clear of.
  const auto is_near = [&](const Eigen::Vector2d& place_m) {
    constexpr float kFarthestM = 10;
    const Eigen::Vector2f own_m = in_vehicle(place_m);
    return own_m.norm() < kFarthestM && moment.LowestBeamOver(own_m) > -kRimDepthM;
  };
  std::erase_if(remembered_, [&](const Eigen::Vector2d& place_m) { return !is_near(place_m); });
  brinks_.clear();
  for (const Eigen::Vector2d& place_m : remembered_) {
    // Each stands for its neighbourhood, so that no direction slips through between two.
    const Eigen::Vector2f own_m = in_vehicle(place_m);
    const Eigen::Vector2f aside_m = Eigen::Vector2f(-own_m.y(), own_m.x()).normalized() * kRememberedSpacingM;
    brinks_.push_back({own_m - aside_m, own_m + aside_m});
  }
  const std::size_t remembered_count = brinks_.size();

  while (!sighted_.empty() && sighted_.front().expiry < moment.time) sighted_.pop_front();
  doubts_.clear();
  for (Sighted& drop : sighted_) {
    const Brink way{in_vehicle(drop.from_m), in_vehicle(drop.void_m)};
    if (drop.has_edge) {
      brinks_.push_back(way);
    } else {
      brinks_.push_back({way[1], way[1]});
      const auto is_its_edge = [&](const Brink& known) { return IsOnTheWay(way, (known[0] + known[1]) / 2); };
      drop.is_in_doubt = drop.is_new
                             ? std::ranges::none_of(std::span(brinks_).first(remembered_count), is_its_edge)
                             : drop.is_in_doubt;
      if (drop.is_in_doubt) doubts_.push_back(way);
    }
    // What lies behind an edge that was never seen must not pass for that edge.
    if (!std::exchange(drop.is_new, false) || drop.is_in_doubt) continue;
    if (drop.has_edge && is_near(drop.from_m)) Remember(drop.from_m);
    if (is_near(drop.void_m)) Remember(drop.void_m);
  }
}

}  // namespace lookout
