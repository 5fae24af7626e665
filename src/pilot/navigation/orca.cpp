#include "pilot/navigation/orca.hpp"

#include <cmath>
#include <optional>

#include "core/geometry/polygon.hpp"

namespace lookout {
namespace {

constexpr float kOrcaHorizonS = 5;
constexpr float kOrcaPaddingM = 0.02F;
constexpr float kNeighboursWithinM = 10;
constexpr std::size_t kMostNeighbours = 10;

// The velocities v with normal . v >= least.
struct HalfPlane {
  Eigen::Vector2f normal;
  float least = 0;
};

Eigen::Vector2f LeftOf(const Eigen::Vector2f& way) { return {-way.y(), way.x()}; }

// The velocity obstacle is a cone with a round tip. The relative velocity is taken to its nearest edge.
HalfPlane Permitted(const Disc& own, const Disc& other, float margin_m) {
  const Eigen::Vector2f apart_m = other.place_m - own.place_m;
  const Eigen::Vector2f closing_mps = own.velocity_mps - other.velocity_mps;
  const float radius_m = own.radius_m + other.radius_m + kOrcaPaddingM + margin_m;
  const float tangent_m2 = apart_m.squaredNorm() - radius_m * radius_m;
  const float horizon_s = tangent_m2 > 0 ? kOrcaHorizonS : kStepS;
  const Eigen::Vector2f from_tip_mps = closing_mps - apart_m / horizon_s;

  Eigen::Vector2f normal = from_tip_mps.normalized();
  float shortfall_mps = radius_m / horizon_s - from_tip_mps.norm();
  if (tangent_m2 > 0 && normal.dot(apart_m) > -radius_m) {
    const float side = Cross(apart_m, from_tip_mps) > 0 ? 1 : -1;
    normal = (side * std::sqrt(tangent_m2) * LeftOf(apart_m) - radius_m * apart_m) / apart_m.squaredNorm();
    shortfall_mps = -normal.dot(closing_mps);
  }
  return {normal, normal.dot(own.velocity_mps) + shortfall_mps / 2};
}

// If the best so far breaks the next constraint, the new best lies on that one's edge.
std::optional<Eigen::Vector2f> NearestPermitted(std::span<const HalfPlane> planes,
                                                const Eigen::Vector2f& wish_mps, float slack_mps) {
  Eigen::Vector2f best_mps = wish_mps;
  for (std::size_t i = 0; i < planes.size(); ++i) {
    const float least = planes[i].least - slack_mps;
    if (planes[i].normal.dot(best_mps) >= least) continue;
    if (least > 1) return std::nullopt;
    const Eigen::Vector2f foot = planes[i].normal * least;
    const Eigen::Vector2f along = LeftOf(planes[i].normal);
    float high = std::sqrt(std::max(1 - least * least, 0.0F));
    float low = -high;
    for (const HalfPlane& earlier : planes.first(i)) {
      const float rate = earlier.normal.dot(along);
      const float need = earlier.least - slack_mps - earlier.normal.dot(foot);
      if (rate == 0 && need > 0) return std::nullopt;
      if (rate > 0) low = std::max(low, need / rate);
      if (rate < 0) high = std::min(high, need / rate);
    }
    if (low > high) return std::nullopt;
    best_mps = foot + along * std::clamp(along.dot(wish_mps), low, high);
  }
  return best_mps;
}

}  // namespace

Eigen::Vector2f OrcaVelocity(const Disc& own, const Eigen::Vector2f& goal_m, std::span<const Disc> others,
                             float margin_m) {
  const auto distance_to = [&](const Disc& other) { return (other.place_m - own.place_m).norm(); };
  std::vector<Disc> near(std::min(others.size(), kMostNeighbours));
  std::ranges::partial_sort_copy(others, near, {}, distance_to, distance_to);
  std::vector<HalfPlane> planes;
  for (const Disc& other : near) {
    if (distance_to(other) < kNeighboursWithinM) planes.push_back(Permitted(own, other, margin_m));
  }
  const Eigen::Vector2f way_m = goal_m - own.place_m;
  const Eigen::Vector2f wish_mps = way_m / std::max(way_m.norm(), 1.0F);
  if (const auto velocity_mps = NearestPermitted(planes, wish_mps, 0)) return *velocity_mps;

  // In a crush, all the constraints give way alike and as little as will do.
  constexpr int kBisections = 14;
  Eigen::Vector2f best_mps = Eigen::Vector2f::Zero();
  float too_little = 0;
  float enough = std::ranges::max(planes, {}, &HalfPlane::least).least;
  for (int i = 0; i < kBisections; ++i) {
    const float slack_mps = (too_little + enough) / 2;
    const auto velocity_mps = NearestPermitted(planes, wish_mps, slack_mps);
    (velocity_mps ? enough : too_little) = slack_mps;
    best_mps = velocity_mps.value_or(best_mps);
  }
  return best_mps;
}

}  // namespace lookout
