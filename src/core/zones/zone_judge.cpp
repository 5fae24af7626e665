#include "core/zones/zone_judge.hpp"

#include <algorithm>
#include <ranges>

#include "core/zones/direction_vectors.hpp"
#include "core/zones/recent_clusters.hpp"
#include "core/zones/zone_probes.hpp"

namespace lookout {
namespace {

// The ground is known only roughly, so a zone that stands on it has no lower limit.
bool ReachesInto(const Zone& zone, float bottom_m, float top_m) {
  return bottom_m <= zone.top_m && (zone.bottom_m == 0 || top_m >= zone.bottom_m);
}

// With no floor to measure from, every track counts.
bool ReachesInto(const Zone& zone, const Moment& moment, const TrackReport& track) {
  // The lowest that was seen of something may be well above its foot.
  constexpr float kStandsBelowM = 0.5F;
  if (moment.sights.empty()) return true;
  const Eigen::Vector2f& place_m = track.box.centre_m;
  const float floor_m = moment.sights.front().FloorAt(place_m);
  const float bottom_m = track.bottom_m - floor_m;
  const bool may_stand = bottom_m < std::max(moment.LowestBeamOver(place_m), 0.0F) + kStandsBelowM;
  return ReachesInto(zone, may_stand ? 0 : bottom_m, track.top_m - floor_m);
}

void Occupy(ZoneReport& report, float distance_m) {
  report.nearest_m = std::min(report.nearest_m.value_or(distance_m), distance_m);
}

}  // namespace

std::optional<float> ZoneJudge::Watched::DistanceTo(Corners shape) const {
  return bounds.intersects(BoundsOf(shape)) ? DistanceToOverlap(corners(), shape) : std::nullopt;
}

ZoneJudge::ZoneJudge() {
  for (Watched& watched : all_watched_) watched.probes.reserve(kMostProbes);
  inside_.reserve(kMaxTracks);
}

void ZoneJudge::SetZones(std::span<const Zone> zones) {
  watched_ = std::span(all_watched_).first(zones.size());
  bounds_.setEmpty();
  for (std::size_t i = 0; i < zones.size(); ++i) {
    watched_[i].zone = zones[i];
    watched_[i].occupied = Instant::min();
    watched_[i].bounds = BoundsOf(watched_[i].corners());
    LayOutProbes(zones[i], watched_[i].probes);
    bounds_.extend(watched_[i].bounds);
  }
}

void ZoneJudge::Judge(const Moment& moment, const Evidence& evidence, ZoneReports& reports) {
  reports.clear();
  if (watched_.empty()) return;
  for (const Watched& watched : watched_) reports.emplace_back().zone = watched.zone;

  const auto take = [&](const Eigen::Vector2f& place_m, const auto& column) {
    for (std::size_t i = 0; i < watched_.size(); ++i) {
      const Watched& watched = watched_[i];
      if (watched.bounds.contains(place_m) && ReachesInto(watched.zone, column.bottom_m, column.top_m) &&
          (!reports[i].nearest_m || place_m.norm() < *reports[i].nearest_m) &&
          Contains(watched.corners(), place_m))
        Occupy(reports[i], place_m.norm());
    }
  };
  evidence.returns->ForEach(moment, take);
  for (const HiddenReturns::Hidden& hidden : evidence.hidden) take(hidden.place_m, hidden);

  const ContactForecast forecast(moment.twist);
  for (std::size_t i = 0; i < watched_.size(); ++i) {
    Watched& watched = watched_[i];
    ZoneReport& report = reports[i];
    for (const Ledge& ledge : evidence.drops->ledges()) {
      const auto distance_m = watched.DistanceTo(ledge);
      if (distance_m) Occupy(report, *distance_m);
      report.has_drop |= distance_m.has_value();
    }
    FindTracks(moment, watched, evidence, report);
    if (report.nearest_m)
      std::tie(watched.occupied, watched.nearest_m) = std::pair(moment.time, *report.nearest_m);
    // Somebody on its border is inside at one pass of the beam and outside at the next.
    if (watched.occupied > moment.time - TurnAndAHalf(moment.turn_period)) {
      report.nearest_m = watched.nearest_m;
      report.state = ZoneState::kOccupied;
      report.time_to_contact_s = 0;
    } else {
      report.state = IsAllSeen(moment, watched, evidence) ? ZoneState::kClear : ZoneState::kUnknown;
      report.time_to_contact_s = TimeToContact(moment, watched, evidence, forecast);
    }
  }
}

void ZoneJudge::FindTracks(const Moment& moment, const Watched& watched, const Evidence& evidence,
                           ZoneReport& report) {
  inside_.clear();
  for (const TrackReport& track : evidence.tracks) {
    const auto distance_m = watched.DistanceTo(CornersOf(track.footprint));
    if (!distance_m || !ReachesInto(watched.zone, moment, track)) continue;
    inside_.emplace_back(*distance_m, track.id);
    if (HasLeftItsReturns(moment, track)) Occupy(report, *distance_m);
  }
  if (!report.nearest_m) return;
  std::ranges::sort(inside_);
  for (const auto& [distance_m, id] : inside_ | std::views::take(kMaxTracksInZone))
    report.track_ids.push_back(id);
}

bool ZoneJudge::IsAllSeen(const Moment& moment, const Watched& watched, const Evidence& evidence) {
  const auto is_crossed = [&](const Ledge& way) { return watched.DistanceTo(way).has_value(); };
  if (moment.sights.empty() || !evidence.returns->IsWholeAt(moment.time) ||
      std::ranges::any_of(evidence.drops->doubts(), is_crossed))
    return false;

  const Zone& zone = watched.zone;
  const auto is_seen = [&](const Eigen::Vector2f& place_m) {
    if (moment.sights.front().IsOverBody(place_m)) return true;
    if (evidence.lowest_roamer_m && *evidence.lowest_roamer_m > zone.bottom_m &&
        moment.LowestBeamOver(place_m) > *evidence.lowest_roamer_m)
      return false;
    return std::ranges::any_of(moment.sights, [&](const LidarSight& sight) {
      return sight.Sees(place_m, zone.bottom_m, zone.top_to_see_m()) || sight.IsOverBody(place_m);
    });
  };
  // A blind cone may be too small for a large zone's grid, so its heart is tried too.
  const auto has_seen_heart = [&](const LidarSight& sight) {
    constexpr float kHeartM = 0.3F;
    for (std::size_t direction = 0; direction < kDirectionCount; direction += kDirectionCount / 8) {
      const Eigen::Vector2f place_m = sight.position_m() + kHeartM * MiddleOf(direction);
      if (Contains(watched.corners(), place_m) && !is_seen(place_m)) return false;
    }
    return true;
  };
  return std::ranges::all_of(moment.sights, has_seen_heart) && std::ranges::all_of(watched.probes, is_seen);
}

std::optional<float> ZoneJudge::TimeToContact(const Moment& moment, const Watched& watched,
                                              const Evidence& evidence, const ContactForecast& forecast) {
  std::optional<float> soonest_s;
  const ContactForecast::Ways still = ContactForecast::Ways::Zero();
  const auto time_of = [&](Corners shape, const ContactForecast::Ways& ways_m) {
    return forecast.Time(watched.corners(), watched.bounds, shape, ways_m,
                         soonest_s.value_or(ContactForecast::kHorizonS));
  };
  for (const TrackReport& track : evidence.tracks) {
    if (track.carried) continue;
    ContactForecast::Ways ways_m = still;
    if (track.path) ways_m.rightCols<kPathSteps>() = track.path->places_m.colwise() - track.box.centre_m;
    const auto time_s = time_of(CornersOf(track.footprint), ways_m);
    if (time_s && ReachesInto(watched.zone, moment, track)) soonest_s = time_s;
  }
  for (const Ledge& ledge : evidence.drops->ledges()) {
    if (const auto time_s = time_of(ledge, still)) soonest_s = time_s;
  }
  for (const HiddenReturns::Hidden& hidden : evidence.hidden) {
    if (!ReachesInto(watched.zone, hidden.bottom_m, hidden.top_m)) continue;
    if (const auto time_s = time_of({&hidden.place_m, 1}, still)) soonest_s = time_s;
  }
  return soonest_s;
}

}  // namespace lookout
