#include "apps/tool/replay_summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace lookout {

void ReplaySummary::OnResult(const Snapshot& snapshot) {
  ++snapshots_by_status_[static_cast<std::size_t>(snapshot.health.status)];
  for (std::size_t reason = 0; reason < kReasonCount; ++reason) {
    if (snapshot.health.reasons.Has(static_cast<Reason>(reason))) ++snapshots_by_reason_[reason];
  }
  for (const TrackReport& track : snapshot.tracks) {
    const auto [entry, is_new] = alive_.try_emplace(track.id);
    entry->second.sequence = snapshot.sequence;
    Life& life = entry->second.life;
    if (is_new) life.from_m = track.box.centre_m;
    life.id = track.id;
    life.kind = track.kind;
    life.to_m = track.box.centre_m;
    life.age = track.age;
    if (track.moving) {
      life.moved = true;
      life.speed_mps = track.velocity_mps.norm();
    }
  }
  std::erase_if(alive_, [&](const auto& entry) {
    const bool ended = entry.second.sequence != snapshot.sequence;
    if (ended) Retire(entry.second.life);
    return ended;
  });
}

void ReplaySummary::Retire(const Life& life) {
  constexpr std::size_t kListed = 10;
  ++tracks_by_kind_[static_cast<std::size_t>(life.kind)];
  if (!life.moved) return;
  ++moved_count_;
  const auto rank = [](const Life& each) { return std::pair(-each.TravelM(), each.id); };
  farthest_.insert(std::ranges::upper_bound(farthest_, rank(life), {}, rank), life);
  if (farthest_.size() > kListed) farthest_.pop_back();
}

std::string ReplaySummary::Describe() {
  constexpr auto kReasonWords = std::to_array({"no data",
                                               "bad data",
                                               "wrong model",
                                               "no returns",
                                               "directions missing",
                                               "packet loss",
                                               "overload",
                                               "capacity",
                                               "starting",
                                               "motion uncertain",
                                               "odometry stale",
                                               "mount mismatch",
                                               "no calibration",
                                               "smoke, dust, fog or snow",
                                               "a camera fault",
                                               "a stored model refused",
                                               "a frozen stream",
                                               "a late stream",
                                               "a stream at the wrong rate",
                                               "position packets only"});
  static_assert(kReasonWords.size() == kReasonCount);
  for (const auto& [id, seen] : std::exchange(alive_, {})) Retire(seen.life);

  std::string text = fmt::format("Scans      {} in {:.2f} s\n", scan_count(), Seconds(length()));
  for (const LidarHealth& lidar : lidars()) {
    if (lidar.model.empty()) continue;
    text += fmt::format("Lidar      {} at {:.1f} Hz, {} packets\n", lidar.model, lidar.turn_rate_hz,
                        lidar.packets.decoded);
  }
  for (const CameraHealth& camera : cameras()) {
    text += fmt::format("Camera     {} frames used, {} corrupt, {} late\n", camera.frames.used,
                        camera.frames.corrupt, camera.frames.late);
  }
  const auto with = [&](Status status) { return snapshots_by_status_[static_cast<std::size_t>(status)]; };
  text += fmt::format("Snapshots  {}: {} ok, {} degraded, {} blind\n", snapshot_count(), with(Status::kOk),
                      with(Status::kDegraded), with(Status::kBlind));
  for (std::size_t reason = 0; reason < kReasonCount; ++reason) {
    if (snapshots_by_reason_[reason] == 0) continue;
    text += fmt::format("           {} with {}\n", snapshots_by_reason_[reason], kReasonWords[reason]);
  }
  text += fmt::format("Tracks     {}:", std::reduce(tracks_by_kind_.begin(), tracks_by_kind_.end()));
  for (std::size_t kind = 0; kind < kKindCount; ++kind) {
    text += fmt::format("{} {} {}", kind > 0 ? "," : "", tracks_by_kind_[kind],
                        KindName(static_cast<Kind>(kind)));
  }
  text += fmt::format("; {} moved\n", moved_count_);

  if (!farthest_.empty()) {
    text += fmt::format("\nMoved furthest\n{:>7}  {:<10} {:>14}  {:>14} {:>9} {:>6}\n", "id", "kind",
                        "from x, y (m)", "to x, y (m)", "last m/s", "age s");
  }
  for (const Life& life : farthest_) {
    text += fmt::format("{:>7}  {:<10} {:6.1f}, {:6.1f}  {:6.1f}, {:6.1f} {:9.1f} {:6.1f}\n", life.id,
                        KindName(life.kind), life.from_m.x(), life.from_m.y(), life.to_m.x(), life.to_m.y(),
                        life.speed_mps, Seconds(life.age));
  }
  return text;
}

}  // namespace lookout
