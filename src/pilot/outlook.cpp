#include "pilot/outlook.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lookout {
namespace {

constexpr float kClearanceM = 0.12F;
constexpr float kTrafficClearanceM = 0.4F;

// It takes a few turns to prove that something moves, and a walker comes this far meanwhile.
constexpr std::uint32_t kNewForMs = 500;
constexpr float kNewcomerClearanceM = 0.6F;

// To notice, and to brake.
constexpr float kStoppingS = 0.6F;

// A person can step aside, and is the policy's business after this. Traffic cannot.
constexpr float kPersonHorizonS = 0.5F;
constexpr float kTrafficHorizonS = 4.8F;
constexpr float kLongestPersonM = 1.2F;
constexpr float kFastestPersonMps = 2.5F;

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
  Actor actor{{turn * Vector(track.position()), track.size().length(), track.size().width(),
               track.heading() + heading_rad},
              track.moving() ? turn * Vector(track.velocity()) : Eigen::Vector2f::Zero().eval()};
  // From ahead, a cyclist is no longer than a walker.
  actor.is_traffic = actor.box.length_m >= kLongestPersonM || actor.velocity_mps.norm() > kFastestPersonMps ||
                     track.kind() == v1::KIND_CYCLIST || track.kind() == v1::KIND_VEHICLE;
  actor.is_new = !track.moving() && !actor.is_traffic && track.age_ms() < kNewForMs;
  const bool may_walk_off = actor.is_new || (track.kind() == v1::KIND_PEDESTRIAN && !actor.is_traffic);
  if (track.moving() || may_walk_off) actors_.push_back(actor);
  const bool is_person = (track.moving() || track.kind() == v1::KIND_PEDESTRIAN) && !actor.is_traffic;
  if (is_person && actor.box.centre_m.norm() < kPeopleWithinM)
    people.push_back({actor.box.centre_m, actor.velocity_mps,
                      std::max(Disc().radius_m, actor.box.length_m / 2), track.id()});
}

bool Outlook::IsOfMover(const Eigen::Vector2f& place_m) const {
  constexpr float kWithinM = 0.5F;
  return std::ranges::any_of(actors_, [&](const Actor& actor) {
    return !actor.velocity_mps.isZero() && DistanceToBox(actor.box, place_m) < kWithinM;
  });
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

bool Outlook::Actor::Meets(const Eigen::Vector2f& wish_mps, float radius_m) const {
  constexpr float kCheckEveryM = 0.1F;
  constexpr float kMostChecks = 1000;
  const float room_m = radius_m + (is_traffic ? kTrafficClearanceM
                                   : is_new   ? kNewcomerClearanceM
                                              : kClearanceM);
  const Eigen::Vector2f closing_m =
      (wish_mps - velocity_mps) * (is_traffic ? kTrafficHorizonS : kPersonHorizonS);
  if (box.centre_m.norm() > closing_m.norm() + box.length_m + room_m) return false;
  const float now_m = DistanceToBox(box, Eigen::Vector2f::Zero());
  // Whoever touches it is hardly seen, so no way is known to lead away from them.
  if (!is_traffic && now_m < radius_m) return true;
  const float least_m = std::min(room_m, now_m);
  const int checks = 1 + static_cast<int>(std::min(closing_m.norm() / kCheckEveryM, kMostChecks));
  const Eigen::Matrix2f into_box = Eigen::Rotation2Df(-box.heading_rad).matrix();
  const Eigen::Vector2f half_m(box.length_m / 2, box.width_m / 2);
  for (int i = 1; i <= checks; ++i) {
    const Eigen::Vector2f own_m = into_box * (closing_m * i / checks - box.centre_m);
    if ((own_m.cwiseAbs() - half_m).cwiseMax(0).norm() < least_m - kCheckEveryM / 100) return true;
  }
  return false;
}

float Outlook::Actor::MissM(const Eigen::Vector2f& wish_mps) const {
  const Eigen::Vector2f closing_mps = wish_mps - velocity_mps;
  if (closing_mps.dot(box.centre_m) <= 0) return DistanceToBox(box, Eigen::Vector2f::Zero());
  const Eigen::Vector2f across = closing_mps.unitOrthogonal();
  const Eigen::Vector2f own_across = Eigen::Rotation2Df(-box.heading_rad) * across;
  return std::abs(across.dot(box.centre_m)) -
         own_across.cwiseAbs().dot(Eigen::Vector2f(box.length_m, box.width_m)) / 2;
}

bool Outlook::HasRoomFor(const Eigen::Vector2f& wish_mps, float radius_m) const {
  const float room_m = radius_m + kClearanceM;
  const Eigen::Vector2f way_m = kStoppingS * wish_mps;
  // From what is too near already, it may only move away.
  const auto is_in_the_way = [&](const Eigen::Vector2f& limit_m) {
    const float share = limit_m.dot(way_m) / way_m.squaredNorm();
    return share > 0 && (limit_m - std::min(share, 1.0F) * way_m).squaredNorm() < room_m * room_m;
  };
  return !IsUnknownTowards(wish_mps) && std::ranges::none_of(limits_m_, is_in_the_way);
}

bool Outlook::Allows(const Eigen::Vector2f& wish_mps, float radius_m) const {
  return wish_mps.isZero() ||
         (HasRoomFor(wish_mps, radius_m) &&
          std::ranges::none_of(actors_, [&](const Actor& actor) { return actor.Meets(wish_mps, radius_m); }));
}

std::optional<Eigen::Vector2f> Outlook::Escape(std::span<const Eigen::Vector2f> wishes_mps,
                                               float radius_m) const {
  const auto threatens = [&](const Actor& actor) {
    return actor.is_traffic && actor.Meets(Eigen::Vector2f::Zero(), radius_m);
  };
  std::vector<Actor> threats;
  std::vector<Actor> others;
  std::ranges::partition_copy(actors_, std::back_inserter(threats), std::back_inserter(others), threatens);
  if (threats.empty()) return std::nullopt;
  Eigen::Vector2f best_mps = Eigen::Vector2f::Zero();
  float best_m = std::numeric_limits<float>::lowest();
  for (const Eigen::Vector2f& wish_mps : wishes_mps) {
    float miss_m = std::numeric_limits<float>::max();
    for (const Actor& threat : threats) miss_m = std::min(miss_m, threat.MissM(wish_mps));
    const auto is_met = [&](const Actor& actor) { return actor.Meets(wish_mps, radius_m); };
    if (miss_m <= best_m ||
        (!wish_mps.isZero() && (!HasRoomFor(wish_mps, radius_m) || std::ranges::any_of(others, is_met))))
      continue;
    best_mps = wish_mps;
    best_m = miss_m;
  }
  return best_mps;
}

}  // namespace lookout
