#include "core/zones/zone_tracks.hpp"

#include <algorithm>
#include <ranges>

#include "core/map/clearance.hpp"
#include "core/zones/contact.hpp"

namespace lookout {
namespace {

constexpr float kSameThingM = 0.15F;

// The lowest that was seen of something may be well above its foot.
bool ReachesInto(const Zone& zone, const WorldMap& map, const TrackReport& track) {
  constexpr float kStandsBelowM = 1;
  const float bottom_m = track.bottom_m - map.floor_m();
  return (bottom_m < kStandsBelowM || bottom_m <= zone.top_m) &&
         (zone.bottom_m == 0 || track.top_m - map.floor_m() >= zone.bottom_m);
}

void NameTracks(std::span<const TrackReport> tracks, const WorldMap& map, ZoneReport& report) {
  const Corners zone = CornersOf(report.zone.corners);
  const Eigen::AlignedBox2f bounds = BoundsOf(zone);
  boost::container::static_vector<std::pair<float, std::uint64_t>, kMaxTracks> inside;
  for (const TrackReport& track : tracks) {
    const Corners footprint = CornersOf(track.footprint);
    if (!bounds.intersects(BoundsOf(footprint)) || !ReachesInto(report.zone, map, track)) continue;
    if (const auto distance_m = DistanceToOverlap(zone, footprint))
      inside.emplace_back(*distance_m, track.id);
  }
  std::ranges::sort(inside);
  for (const auto& [distance_m, id] : inside | std::views::take(kMaxTracksInZone))
    report.track_ids.push_back(id);
}

std::optional<float> TimeToContact(std::span<const TrackReport> tracks, const WorldMap& map,
                                   const Moment& moment, const Zone& zone) {
  const ContactForecast forecast(moment.twist);
  const Corners corners = CornersOf(zone.corners);
  const Eigen::AlignedBox2f bounds = BoundsOf(corners);
  const ContactForecast::Ways still = ContactForecast::Ways::Zero();
  std::optional<float> soonest_s;
  const auto foresee = [&](Corners shape, const ContactForecast::Ways& ways_m) {
    if (const auto time_s =
            forecast.Time(corners, bounds, shape, ways_m, soonest_s.value_or(ContactForecast::kHorizonS)))
      soonest_s = time_s;
  };
  for (const TrackReport& track : tracks) {
    if (track.carried || !ReachesInto(zone, map, track)) continue;
    ContactForecast::Ways ways_m = still;
    if (track.path) ways_m.rightCols<kPathSteps>() = track.path->places_m.colwise() - track.box.centre_m;
    foresee(CornersOf(track.footprint), ways_m);
  }
  const Eigen::Isometry2f into_vehicle = moment.IntoVehicle();
  for (const FloorMap::Fault& fault : map.faults()) {
    const MapCell& cell = map.cells()[fault.index];
    const Eigen::Vector2f place_m = into_vehicle * map.cells().MiddleOf(fault.index);
    if (cell.floor_doubt > 0 && cell.fault >= FloorFault::kStepUp) foresee({&place_m, 1}, still);
  }
  return soonest_s;
}

// Whether the map holds something there that lies under or between the beams, and nothing that they find.
bool IsHiddenAt(const WorldMap& map, const Moment& moment, const TrackReport& track) {
  Eigen::AlignedBox2f area = BoundsOf(CornersOf(track.footprint)).transformed(moment.IntoMap());
  area = {area.min().array() - kSameThingM, area.max().array() + kSameThingM};
  bool is_hidden = false;
  bool is_found = false;
  map.cells().ForEachIn(area, [&](const Eigen::Vector2i& index) {
    const MapCell& cell = map.cells()[index];
    is_hidden |= cell.hiders != 0;
    for (std::uint16_t id = cell.first_mark; id != 0; id = map.marks()[id].next) {
      const Mark& mark = map.marks()[id];
      if (mark.is_doubtful()) continue;
      is_found |= Stamp(moment.time) - mark.hit <= map.moment().live_ms();
      is_hidden |=
          cell.cover == Cover::kOpen && (mark.floats || cell.lowest_cm > 100 * (mark.top_m - mark.floor_m));
    }
  });
  return is_hidden && !is_found;
}

bool Covers(const TrackReport& track, const Eigen::Vector2f& place_m) {
  const Corners corners = CornersOf(track.footprint);
  return BoundsOf(corners).exteriorDistance(place_m) < kSameThingM &&
         (Contains(corners, place_m) || DistanceToSides(corners, place_m) < kSameThingM);
}

// Around the remembered marks that are joined to a place, as far as they keep clear of what the beams find.
std::optional<TrackReport> TrackOfMarksAt(const WorldMap& map, const Moment& moment,
                                          const Eigen::Vector2f& place_m) {
  boost::container::static_vector<const Mark*, 256> parts;
  const auto is_live = [&](const Mark& mark) { return map.moment().IsLive(mark); };
  const auto gather = [&](const Eigen::Vector2f& from_m) {
    return map.store().AnyNear(from_m, kLimbM, [&](const Mark& mark) {
      if (!mark.is_doubtful() && std::ranges::count(parts, &mark) == 0 &&
          !map.store().AnyNear(mark.place_m, kLimbM, is_live))
        parts.push_back(&mark);
      return parts.size() == parts.capacity();
    });
  };
  bool is_full = gather(moment.IntoMap() * place_m);
  for (std::size_t i = 0; i < parts.size() && !is_full; ++i) is_full = gather(parts[i]->place_m);
  if (parts.empty()) return std::nullopt;

  const Eigen::Isometry2f into_vehicle = moment.IntoVehicle();
  const Eigen::Vector2f way_m = into_vehicle * parts.back()->place_m - place_m;
  TrackReport track;
  track.bottom_m = INFINITY;
  track.top_m = -INFINITY;
  track.remembered = true;
  track.existence = 1;
  track.unseen = Duration::max();
  track.kind_probabilities[static_cast<std::size_t>(Kind::kUnknown)] = 1;
  track.box.heading_rad = std::atan2(way_m.y(), way_m.x());
  const Eigen::Rotation2Df turn(track.box.heading_rad);
  Eigen::AlignedBox2f own_m;
  for (const Mark* const mark : parts) {
    own_m.extend(SquareAround(turn.inverse() * (into_vehicle * mark->place_m), kSameThingM / 3));
    track.bottom_m = std::min(track.bottom_m, mark->bottom_m - mark->floor_m + map.floor_m());
    track.top_m = std::max(track.top_m, mark->top_m - mark->floor_m + map.floor_m());
    track.unseen =
        std::min<Duration>(track.unseen, std::chrono::milliseconds(Stamp(moment.time) - mark->hit));
  }
  track.age = track.unseen;
  track.box.centre_m = turn * own_m.center();
  track.box.length_m = own_m.sizes().x();
  track.box.width_m = own_m.sizes().y();
  track.covariance.diagonal().setConstant(kSameThingM * kSameThingM);
  using Box = Eigen::AlignedBox2f;
  for (const auto corner : {Box::BottomLeft, Box::BottomRight, Box::TopRight, Box::TopLeft})
    track.footprint.push_back(turn * own_m.corner(corner));
  return track;
}

}  // namespace

void RemoveFloorTracks(const WorldMap& map, const Moment& moment, std::vector<TrackReport>& tracks) {
  constexpr float kShortestRingM = 0.5F;
  constexpr float kLongestRingM = 5;
  std::erase_if(tracks, [&](const TrackReport& track) {
    if (track.top_m - track.bottom_m >= kSteepestRamp * kLongestRingM) return false;
    const Eigen::AlignedBox2f bounds_m = BoundsOf(CornersOf(track.footprint));
    const float half_m = bounds_m.diagonal().norm() / 2;
    if (track.top_m - track.bottom_m >= kSteepestRamp * 2 * half_m || 2 * half_m < kShortestRingM ||
        2 * half_m > kLongestRingM || bounds_m.center().norm() + half_m > map.moment().reach_m - 1)
      return false;
    const Eigen::Isometry2f into_vehicle = moment.IntoVehicle();
    const Eigen::Vector2f centre_m = moment.IntoMap() * bounds_m.center();
    // One that runs over the ramp's side has a few marks there.
    float marked_m = 0;
    return map.cells().At(centre_m).cover != Cover::kUnswept &&
           !map.store().AnyNear(centre_m, half_m + kSameThingM, [&](const Mark& mark) {
             if (Covers(track, into_vehicle * mark.place_m)) marked_m += kShortestRingM;
             return marked_m >= 2 * half_m;
           });
  });
}

void RelateTracks(std::span<const TrackReport> tracks, const WorldMap& map, const Moment& moment,
                  ZoneReports& reports) {
  for (ZoneReport& report : reports) {
    if (report.state == ZoneState::kOccupied) {
      NameTracks(tracks, map, report);
      report.time_to_contact_s = 0;
    } else {
      report.time_to_contact_s = TimeToContact(tracks, map, moment, report.zone);
    }
  }
}

void RememberedTracks::Update(const WorldMap& map, const Moment& moment, const ZoneReports& zones,
                              const std::function<std::uint64_t()>& new_id,
                              std::vector<TrackReport>& tracks) {
  constexpr Duration kLeastAcquaintance = std::chrono::milliseconds(400);
  constexpr float kLongestKeptM = 5;
  const auto as_seen_now = [&](const Kept& kept) {
    const PlanarPose then = moment.pose.Inverse() * kept.pose;
    const Eigen::Isometry2f since = then.Transform().cast<float>();
    TrackReport track = kept.track;
    track.box.centre_m = since * track.box.centre_m;
    track.box.heading_rad = WrapAngle(track.box.heading_rad + static_cast<float>(then.heading_rad));
    for (Eigen::Vector2f& corner_m : track.footprint) corner_m = since * corner_m;
    track.age += moment.time - kept.time;
    track.unseen += moment.time - kept.time;
    return track;
  };
  const auto is_near = [&](const TrackReport& track) {
    return track.box.centre_m.norm() < map.moment().reach_m - kLongestKeptM / 2;
  };
  const auto is_kept = [&](const TrackReport& track) {
    return std::ranges::any_of(kept_, [&](const Kept& kept) { return kept.track.id == track.id; });
  };
  std::erase_if(kept_, [&](const Kept& kept) {
    const TrackReport track = as_seen_now(kept);
    const auto again = std::ranges::find(tracks, track.id, &TrackReport::id);
    const bool is_seen_again = again != tracks.end() && again->unseen < moment.time - kept.time;
    return is_seen_again || !is_near(track) || !IsHiddenAt(map, moment, track);
  });
  for (const TrackReport& track : tracks) {
    if (track.unseen <= map.moment().turn_period * 5 / 4 || track.carried ||
        track.age - track.unseen < kLeastAcquaintance || track.box.length_m > kLongestKeptM ||
        !is_near(track) || kept_.size() == kMostKept || is_kept(track) || !IsHiddenAt(map, moment, track))
      continue;
    TrackReport& kept = kept_.emplace_back(Kept{track, moment.pose, moment.time}).track;
    kept.remembered = true;
    kept.moving = false;
    kept.path.reset();
    kept.velocity_mps.setZero();
  }
  for (const ZoneReport& zone : zones) {
    const auto cause = std::ranges::find(zone.causes, CauseKind::kRemembered, &Cause::kind);
    const auto covers = [&](const TrackReport& track) { return Covers(track, cause->place_m); };
    if (cause == zone.causes.end() || kept_.size() == kMostKept || std::ranges::any_of(tracks, covers) ||
        std::ranges::any_of(kept_, covers, as_seen_now))
      continue;
    std::optional<TrackReport> track = TrackOfMarksAt(map, moment, cause->place_m);
    if (!track || !covers(*track) || !is_near(*track) || !IsHiddenAt(map, moment, *track)) continue;
    track->id = new_id();
    kept_.push_back({*track, moment.pose, moment.time});
  }
  if (kept_.empty()) return;
  // Most who walk in walk on, so the tracker's guess stands for as long as it has one.
  std::erase_if(tracks, [&](const TrackReport& track) { return !track.moving && is_kept(track); });
  for (const Kept& kept : kept_) {
    if (std::ranges::count(tracks, kept.track.id, &TrackReport::id) == 0 && tracks.size() < kMaxTracks)
      tracks.push_back(as_seen_now(kept));
  }
}

}  // namespace lookout
