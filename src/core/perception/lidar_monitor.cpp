#include "core/perception/lidar_monitor.hpp"

#include <algorithm>
#include <tuple>

namespace lookout {
namespace {

constexpr std::size_t kFewestUsefulDirections = 4;
constexpr std::uint64_t kPacketsPerTolerableLoss = 100;

// A window, a dark door or one lost packet leaves a narrow gap in most turns. `observed` shows it, but a
// status that reported it too would cry wolf.
bool IsTooMuchMissing(const Directions& missing) {
  constexpr std::size_t kMostMissingDirections = 5;
  const auto turned = [&](std::size_t steps) {
    return missing << steps | missing >> (kDirectionCount - steps);
  };
  return missing.count() > kMostMissingDirections || (missing & turned(1) & turned(2)).any();
}

// Snow or thin fog may obscure every direction and still leave some metres to move in.
bool IsLittleLeft(const LidarView& view) {
  constexpr float kUsefulRangeM = 3;
  std::size_t useful = 0;
  for (std::size_t i = 0; i < kDirectionCount; ++i) {
    if (view.observed[i] || (view.obscured[i] && view.visibility[i].range_m >= kUsefulRangeM)) ++useful;
  }
  return useful < (view.obscured.any() ? kDirectionCount / 6 : kFewestUsefulDirections);
}

struct RecentPackets {
  std::uint64_t decoded;
  std::uint64_t malformed;
  std::uint64_t wrong_model;
  std::uint64_t side;
};

Reason WhyNothingFlows(const LidarFacts& facts, const RecentPackets& recent) {
  if (recent.decoded > 0) return Reason::kNoData;
  if (recent.wrong_model > 0)
    return facts.refusal.is_for_calibration() ? Reason::kNoCalibration : Reason::kWrongModel;
  if (recent.malformed > 0) return Reason::kBadData;
  return recent.side > 0 ? Reason::kPositionPacketsOnly : Reason::kNoData;
}

}  // namespace

LidarView ViewOf(const Segmenter& segmenter, Instant since) {
  // About one probe a wedge. A hole of a wedge or two hides nobody who is near.
  constexpr int kProbes = 7;
  constexpr int kProbesNeeded = 5;
  constexpr float kProbeRad = kFullTurn<float> / (kDirectionCount * kProbes);
  LidarView view;
  float bearing_rad = kProbeRad / 2;
  for (std::size_t direction = 0; direction < kDirectionCount; ++direction) {
    int seen = 0;
    for (int probe = 0; probe < kProbes; ++probe, bearing_rad += kProbeRad) {
      seen += static_cast<int>(segmenter.LastSeen(bearing_rad) >= since);
    }
    const Visibility& visibility = segmenter.VisibilityAt(MiddleBearingRad(direction));
    const bool has_returns = seen >= kProbesNeeded;
    view.observed[direction] = has_returns && visibility.is_clear();
    view.obscured[direction] = visibility.is_obscured;
    view.visibility[direction] = {has_returns ? visibility.range_m : 0, visibility.density};
  }
  return view;
}

void AddView(const LidarView& view, Health& health) {
  for (std::size_t i = 0; i < kDirectionCount; ++i) {
    const DirectionSight& own = view.visibility[i];
    DirectionSight& best = health.visibility[i];
    if (std::tuple(view.observed[i], own.range_m, own.density) >
        std::tuple(bool{health.observed[i]}, best.range_m, best.density))
      best = own;
  }
  health.observed |= view.observed;
}

LidarHealth LidarMonitor::Judge(const LidarFacts& facts, Instant now) {
  const std::uint64_t decoded = decoded_.Update(facts.packets.decoded, now);
  const std::uint64_t malformed = malformed_.Update(facts.packets.malformed, now);
  const std::uint64_t wrong_model = wrong_model_.Update(facts.packets.wrong_model, now);
  const std::uint64_t lost = lost_.Update(facts.packets.lost, now);
  const std::uint64_t side = side_.Update(facts.packets.side, now);

  LidarHealth health;
  health.packets = facts.packets;
  health.refusal = facts.refusal;
  health.drops = facts.drops;
  if (dropped_.Update(facts.drops.socket + facts.drops.queue, now) > 0) health.reasons.Add(Reason::kOverload);
  if (overflows_.Update(facts.overflows, now) > 0) health.reasons.Add(Reason::kCapacity);

  if (facts.mount_is_wrong) health.reasons.Add(Reason::kMountMismatch);

  if (!facts.flowing) {
    health.reasons.Add(WhyNothingFlows(
        facts, {.decoded = decoded, .malformed = malformed, .wrong_model = wrong_model, .side = side}));
  } else if (facts.stream_fault) {
    health.reasons.Add(*facts.stream_fault);
  } else if (!facts.started) {
    health.reasons.Add(Reason::kStarting);
  } else if (IsLittleLeft(facts.view)) {
    health.reasons.Add(facts.view.obscured.any() ? Reason::kObscured : Reason::kNoReturns);
  } else {
    if (facts.view.obscured.any()) health.reasons.Add(Reason::kObscured);
    if (IsTooMuchMissing(facts.expected & ~facts.view.observed & ~facts.view.obscured))
      health.reasons.Add(Reason::kDirectionsMissing);
    if (lost * kPacketsPerTolerableLoss > decoded) health.reasons.Add(Reason::kPacketLoss);
    health.status = health.reasons.empty() ? Status::kOk : Status::kDegraded;
  }
  return health;
}

void SumUp(Health& health) {
  for (const LidarHealth& lidar : health.lidars) health.reasons |= lidar.reasons;
  const auto is_blind = [](const LidarHealth& lidar) { return lidar.status == Status::kBlind; };
  if (std::ranges::all_of(health.lidars, is_blind)) {
    health.status = Status::kBlind;
  } else {
    health.status = health.reasons.empty() ? Status::kOk : Status::kDegraded;
  }
}

}  // namespace lookout
