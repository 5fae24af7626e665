#include "pilot/outlook.hpp"

#include <algorithm>
#include <cmath>

namespace lookout {
namespace {

constexpr float kClearanceM = 0.12F;

// To notice, and to brake.
constexpr float kStoppingS = 0.6F;

// A person can step aside, and is the policy's business after this. Anything larger cannot.
constexpr float kSmallHorizonS = 0.5F;
constexpr float kLargeHorizonS = 3;
constexpr float kLongestPersonM = 1.2F;

constexpr float kPeopleWithinM = 9;
constexpr std::size_t kMostPeople = 10;
constexpr float kAheadRad = Radians(40.0F);

Eigen::Vector2f Vector(const auto& message) { return {message.x(), message.y()}; }

bool IsTrustworthy(const v1::Health& health) {
  const auto is_bearable = [](int reason) {
    return v1::Reason_IsValid(reason) && reason != v1::REASON_UNKNOWN &&
           reason != v1::REASON_MOTION_UNCERTAIN && reason != v1::REASON_MOUNT_MISMATCH &&
           reason != v1::REASON_CAPACITY;
  };
  return health.status() == v1::STATUS_OK ||
         (health.status() == v1::STATUS_DEGRADED && std::ranges::all_of(health.reasons(), is_bearable));
}

bool IsSound(const v1::Snapshot& snapshot) {
  constexpr double kLargest = 1e8;
  const auto are_numbers = [](auto... values) { return ((std::abs(values) < kLargest) && ...); };
  const auto has_numbers = [&](const v1::Track& track) {
    return are_numbers(track.position().x(), track.position().y(), track.velocity().x(), track.velocity().y(),
                       track.size().length(), track.size().width(), track.heading());
  };
  const v1::Ego& ego = snapshot.ego();
  const auto& free_m = snapshot.free_space().range();
  return free_m.size() == kDirectionCount && std::ranges::all_of(free_m, are_numbers) &&
         are_numbers(ego.position().x(), ego.position().y(), ego.heading(), ego.velocity().x(),
                     ego.velocity().y()) &&
         std::ranges::all_of(snapshot.tracks(), has_numbers);
}

float DistanceToBox(const OrientedBox& box, const Eigen::Vector2f& place_m) {
  const Eigen::Vector2f own_m = Eigen::Rotation2Df(-box.heading_rad) * (place_m - box.centre_m);
  return (own_m.cwiseAbs() - Eigen::Vector2f(box.length_m, box.width_m) / 2).cwiseMax(0).norm();
}

}  // namespace

std::optional<Outlook> Outlook::Of(const v1::Snapshot& snapshot) {
  if (!IsTrustworthy(snapshot.health()) || !IsSound(snapshot)) return std::nullopt;
  Outlook outlook;
  outlook.position_m = {snapshot.ego().position().x(), snapshot.ego().position().y()};
  outlook.heading_rad = static_cast<float>(WrapAngle(snapshot.ego().heading()));
  outlook.velocity_mps = Eigen::Rotation2Df(outlook.heading_rad) * Vector(snapshot.ego().velocity());
  for (const v1::Track& track : snapshot.tracks()) outlook.AddTrack(track);
  std::ranges::sort(outlook.people, {}, [](const Disc& person) { return person.place_m.squaredNorm(); });
  outlook.people.resize(std::min(outlook.people.size(), kMostPeople));
  outlook.AddFreeSpace(snapshot);
  return outlook;
}

void Outlook::AddTrack(const v1::Track& track) {
  const Eigen::Rotation2Df turn(heading_rad);
  const Mover mover{{turn * Vector(track.position()), track.size().length(), track.size().width(),
                     track.heading() + heading_rad},
                    track.moving() ? turn * Vector(track.velocity()) : Eigen::Vector2f::Zero().eval()};
  if (track.moving()) movers_.push_back(mover);
  const bool is_person =
      (track.moving() || track.kind() == v1::KIND_PEDESTRIAN) && mover.box.length_m < kLongestPersonM;
  if (is_person && mover.box.centre_m.norm() < kPeopleWithinM)
    people.push_back({mover.box.centre_m, mover.velocity_mps,
                      std::max(Disc().radius_m, mover.box.length_m / 2), track.id()});
}

bool Outlook::IsOfMover(const Eigen::Vector2f& place_m) const {
  constexpr float kWithinM = 0.5F;
  return std::ranges::any_of(
      movers_, [&](const Mover& mover) { return DistanceToBox(mover.box, place_m) < kWithinM; });
}

void Outlook::AddFreeSpace(const v1::Snapshot& snapshot) {
  constexpr float kFarthestFixtureM = 8;
  for (int i = 0; i < std::ssize(free_m_); ++i) {
    free_m_[i] = snapshot.free_space().range(i);
    if (free_m_[i] <= 0) continue;
    const auto at = [&](float share) {
      return Eigen::Rotation2Df(heading_rad + (static_cast<float>(i) + share) * kDirectionRad) *
             Eigen::Vector2f(free_m_[i], 0);
    };
    limits_m_.insert(limits_m_.end(), {at(0), at(0.5F), at(1)});
    if (free_m_[i] < kFarthestFixtureM && !IsOfMover(at(0.5F)))
      fixtures_m.insert(fixtures_m.end(), {at(1.0F / 6), at(0.5F), at(5.0F / 6)});
  }
}

float Outlook::FreeRangeTowards(const Eigen::Vector2f& way) const {
  return free_m_[DirectionOf(WrapAngle(std::atan2(way.y(), way.x()) - heading_rad))];
}

bool Outlook::IsUnknownTowards(const Eigen::Vector2f& way) const {
  const float bearing_rad = std::atan2(way.y(), way.x()) - heading_rad;
  for (std::size_t i = 0; i < kDirectionCount; ++i) {
    if (free_m_[i] <= 0 && std::abs(WrapAngle(MiddleBearingRad(i) - bearing_rad)) < kAheadRad) return true;
  }
  return false;
}

bool Outlook::Allows(const Eigen::Vector2f& wish_mps, float radius_m) const {
  if (wish_mps.isZero()) return true;
  const float room_m = radius_m + kClearanceM;
  const Eigen::Vector2f way_m = kStoppingS * wish_mps;
  // From what is too near already, it may only move away.
  const auto is_in_the_way = [&](const Eigen::Vector2f& limit_m) {
    const float share = limit_m.dot(way_m) / way_m.squaredNorm();
    return share > 0 && (limit_m - std::min(share, 1.0F) * way_m).squaredNorm() < room_m * room_m;
  };
  const auto will_be_met = [&](const Mover& mover) {
    constexpr int kChecks = 12;
    const Eigen::Vector2f closing_m =
        (wish_mps - mover.velocity_mps) *
        (mover.box.length_m < kLongestPersonM ? kSmallHorizonS : kLargeHorizonS);
    if (mover.box.centre_m.norm() > closing_m.norm() + mover.box.length_m + room_m) return false;
    const float least_m = std::min(room_m, DistanceToBox(mover.box, Eigen::Vector2f::Zero()));
    for (int i = 1; i <= kChecks; ++i) {
      if (DistanceToBox(mover.box, closing_m * i / kChecks) < least_m) return true;
    }
    return false;
  };
  return !IsUnknownTowards(wish_mps) && std::ranges::none_of(limits_m_, is_in_the_way) &&
         std::ranges::none_of(movers_, will_be_met);
}

}  // namespace lookout
