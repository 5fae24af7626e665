#include "core/zones/zone_judge.hpp"

#include <algorithm>
#include <cmath>

#include "core/geometry/overlap.hpp"
#include "core/map/clearance.hpp"

namespace lookout {
namespace {

// From the returns of something to its edge.
constexpr float kMarkRadiusM = 0.08F;
// What moves has gone on since. Toes and a head reach out, under and over the beams.
constexpr float kBodyRadiusM = 0.12F;

// A beam finds whatever is there within a turn, and a little.
constexpr float kFreshTurns = 1.35F;
// A narrow gap stays empty for some turns more, as whatever gets in must cross its sides.
constexpr float kGapTurns = 3.5F;
constexpr float kHalfGapM = 0.3F;

float TurnsSince(const WorldMap& map, Stamp then, Instant now) {
  return static_cast<float>(Stamp(now) - then) / static_cast<float>(Milliseconds(map.moment().turn_period));
}

bool IsFresh(const WorldMap& map, const MapCell& cell, Instant now, float turns) {
  // A lidar whose rays come in no order hands them on half a turn late.
  return cell.cover != Cover::kUnswept && TurnsSince(map, cell.looked, now) <= turns + map.lag_turns();
}

bool AnyAround(const Eigen::Vector2i& index, int reach, auto holds) {
  for (int y = -reach; y <= reach; ++y) {
    for (int x = -reach; x <= reach; ++x) {
      if (holds(index + Eigen::Vector2i(x, y))) return true;
    }
  }
  return false;
}

// Why something that reaches `height_m` may be hiding in a cell.
std::optional<CauseKind> DoubtOf(const WorldMap& map, const Eigen::Vector2i& index, float height_m,
                                 Instant now) {
  const CellGrid& cells = map.cells();
  const float height_cm = std::min<float>(100 * height_m, MapCell::kAnyHeightCm - 1);
  const auto is_open = [&](const MapCell& cell) {
    return cell.cover == Cover::kOpen || cell.lowest_cm <= height_cm;
  };
  const auto is_watched = [&](const Eigen::Vector2i& at) {
    return is_open(cells[at]) && IsFresh(map, cells[at], now, kFreshTurns);
  };
  const auto is_proven = [&](const Eigen::Vector2i& at) {
    return cells[at].hidden_cm <= height_cm && IsFresh(map, cells[at], now, kGapTurns);
  };
  const auto hides_nothing = [&](const Eigen::Vector2i& at) {
    return cells[at].cover != Cover::kUnswept &&
           (cells[at].hiders == 0 || !map.hidden().WhoMayBeAt(at, Stamp(now)));
  };
  if (is_watched(index) && is_proven(index) && hides_nothing(index)) return std::nullopt;

  // Nobody is so narrow as to fit between two cells, or between two slices.
  const float range_m = (cells.MiddleOf(index) - map.moment().vehicle_m).norm();
  const int aside = 1 + static_cast<int>(range_m * kSliceRad / (2.5F * cells.cell_m()));
  // Whatever else is in doubt, a controller must not creep towards somebody.
  if (cells[index].hiders != 0 && !AnyAround(index, aside, hides_nothing)) return CauseKind::kHidden;
  if (!AnyAround(index, aside, is_watched)) {
    const auto was_watched = [&](const Eigen::Vector2i& at) {
      return is_open(cells[at]) && IsFresh(map, cells[at], now, kGapTurns);
    };
    const int gap = aside + static_cast<int>(kHalfGapM / cells.cell_m());
    if (!AnyAround(index, aside, was_watched) || !AnyAround(index, gap, is_watched)) {
      const auto is_covered_by = [&](Cover cover) {
        return AnyAround(index, aside, [&](const Eigen::Vector2i& at) {
          return cells[at].cover == cover && IsFresh(map, cells[at], now, kFreshTurns);
        });
      };
      if (is_covered_by(Cover::kVeil)) return CauseKind::kSmoke;
      if (is_covered_by(Cover::kShadow)) return CauseKind::kShadow;
      return cells[index].cover == Cover::kUnswept ? CauseKind::kNeverSeen : CauseKind::kLostPackets;
    }
  }
  if (!AnyAround(index, aside, is_proven)) return CauseKind::kNeverSeen;
  return std::nullopt;
}

// Collects the nearest place of each cause in one zone.
class Inquiry {
 public:
  Inquiry(const Zone& zone, const WorldMap& map, const Moment& moment)
      : zone_(zone),
        corners_(CornersOf(zone.corners)),
        bounds_(BoundsOf(corners_)),
        map_(map),
        moment_(moment),
        into_vehicle_(moment.IntoVehicle()) {}

  void AskMarks() {
    const Eigen::AlignedBox2f area = bounds_.transformed(moment_.IntoMap());
    const float near_m = kOverhangM + map_.pose_doubt().Since(-INFINITY);
    for (const Mark& mark : map_.marks()) {
      if (!mark.is_used || mark.is_flake || area.squaredExteriorDistance(mark.place_m) > near_m * near_m)
        continue;
      // The lowest that was seen of something may be well above its foot.
      const float bottom_m = mark.floats ? mark.bottom_m - mark.floor_m : 0;
      if (bottom_m > zone_.top_m) continue;
      if (mark.top_m - mark.floor_m < zone_.bottom_m) {
        // The beams did not find its top.
        const Eigen::Vector2f place_m = into_vehicle_ * mark.place_m;
        if (mark.is_topless && IsNear(place_m, kMarkRadiusM)) Note(CauseKind::kHidden, place_m);
        continue;
      }
      AskMark(mark);
    }
  }

  void AskFloor() {
    const CellGrid& cells = map_.cells();
    for (const FloorMap::Fault& fault : map_.faults()) {
      const MapCell& cell = cells[fault.index];
      if (cell.floor_doubt <= 0) continue;
      const Eigen::Vector2f place_m = into_vehicle_ * cells.MiddleOf(fault.index);
      if (!IsNear(place_m, cells.cell_m())) {
        AskBlurred(place_m, fault.pose_doubt_m);
        continue;
      }
      Note(cell.fault >= FloorFault::kStepUp ? CauseKind::kStep : CauseKind::kNoFloor, place_m);
      has_drop_ |= cell.fault == FloorFault::kStepDown;
    }
  }

  void AskCells() {
    const CellGrid& cells = map_.cells();
    const float reach_m = map_.moment().reach_m;
    for (const Eigen::Vector2f& corner_m : corners_) {
      if (corner_m.norm() > reach_m) return Note(CauseKind::kNeverSeen, corner_m);
    }
    if (!moment_.sees || !map_.is_whole()) return Note(CauseKind::kLostPackets, bounds_.center());
    Eigen::AlignedBox2f area = bounds_.transformed(moment_.IntoMap());
    cells.ForEachIn(area, [&](const Eigen::Vector2i& index) {
      const Eigen::Vector2f place_m = into_vehicle_ * cells.MiddleOf(index);
      if (!bounds_.contains(place_m)) return;
      if (cells[index].lowest_cm > 100 * map_.moment().step_m) under_beams_.extend(place_m);
      const auto doubt = DoubtAt(index);
      if (doubt && IsNearer(*doubt, place_m) && Contains(corners_, place_m) && !IsFilledByBody(place_m))
        Note(*doubt, place_m);
    });
    // A zone may be so narrow that it holds no cell's middle.
    for (const Eigen::Vector2f& corner_m : corners_) {
      const auto doubt = DoubtAt(cells.IndexOf(moment_.IntoMap() * corner_m));
      if (doubt && bounds_.sizes().minCoeff() < 2 * cells.cell_m() && !IsFilledByBody(corner_m))
        Note(*doubt, corner_m);
      if (cells.At(moment_.IntoMap() * corner_m).lowest_cm > 100 * map_.moment().step_m)
        under_beams_.extend(corner_m);
    }
  }

  void Report(ZoneReport& report) const {
    const auto before = report.zone.name == zone_.name ? report.causes : decltype(report.causes){};
    report = {};
    report.zone = zone_;
    report.has_drop = has_drop_;
    report.nearest_m = nearest_m_;
    for (std::size_t i = 0; i < kCauseKindCount; ++i) {
      if (!places_m_[i]) continue;
      const auto kind = static_cast<CauseKind>(i);
      const auto known = std::ranges::find(before, kind, &Cause::kind);
      report.causes.push_back({kind, *places_m_[i], known == before.end() ? moment_.time : known->since});
    }
    report.state = nearest_m_              ? ZoneState::kOccupied
                   : report.causes.empty() ? ZoneState::kClear
                                           : ZoneState::kUnknown;
  }

 private:
  [[nodiscard]] std::optional<CauseKind> DoubtAt(const Eigen::Vector2i& index) const {
    const auto doubt = DoubtOf(map_, index, zone_.top_to_see_m(), moment_.time);
    const bool is_over_beams =
        zone_.bottom_m > 0 && !map_.HasSeenUpTo(map_.cells().MiddleOf(index), zone_.bottom_m);
    return !doubt && is_over_beams ? CauseKind::kNeverSeen : doubt;
  }

  [[nodiscard]] bool IsFilledByBody(const Eigen::Vector2f& place_m) const {
    return map_.IsFilledByBody(place_m, zone_.top_to_see_m());
  }

  void AskMark(const Mark& mark) {
    const Eigen::Vector2f place_m = into_vehicle_ * mark.place_m;
    const bool is_live = TurnsSince(map_, mark.hit, moment_.time) <= kFreshTurns + map_.lag_turns();
    const bool moves = mark.moves() && !mark.is_lone && map_.moment().IsYoung(mark);
    const bool is_cut = std::isinf(mark.last_top_m) && mark.thickness_m() >= kLeastBulkM;
    if (IsNear(place_m, (mark.moves() || is_cut) && is_live ? kBodyRadiusM : kMarkRadiusM)) {
      const CauseKind kind = mark.is_faint             ? CauseKind::kSmoke
                             : mark.is_overhead        ? CauseKind::kHidden
                             : moves                   ? CauseKind::kTrack
                             : is_live || mark.is_lone ? CauseKind::kReturn
                                                       : CauseKind::kRemembered;
      return Note(kind, place_m, !mark.is_doubtful());
    }
    if (mark.is_doubtful()) return;
    if (mark.overhang_cm > 0 && MayReachIn(mark, place_m)) Note(CauseKind::kHidden, place_m);
    if (!is_live) AskBlurred(place_m, mark.pose_doubt_m);
  }

  // Over the beams there is more room towards the lidar; under them, wherever they pass high.
  [[nodiscard]] bool MayReachIn(const Mark& mark, const Eigen::Vector2f& place_m) const {
    const float reach_m = static_cast<float>(mark.overhang_cm) / 100;
    if (!IsNear(place_m, reach_m)) return false;
    if (mark.reaches_over) return DistanceToOverlap(corners_, corners_) < place_m.norm();
    return !under_beams_.isEmpty() && under_beams_.squaredExteriorDistance(place_m) <= reach_m * reach_m;
  }

  void AskBlurred(const Eigen::Vector2f& place_m, float then_m) {
    const float blur_m = map_.pose_doubt().Since(then_m);
    if (blur_m <= 0) return;
    const PoseDoubt& doubt = map_.pose_doubt();
    const Eigen::Vector2f along_m = into_vehicle_.linear() * doubt.along * blur_m;
    const Eigen::Vector2f aside_m = Eigen::Vector2f(-along_m.y(), along_m.x()) * doubt.aside_share;
    const std::array<Eigen::Vector2f, 4> blurred{place_m + along_m, place_m + aside_m, place_m - along_m,
                                                 place_m - aside_m};
    if (bounds_.intersects(BoundsOf(blurred)) && DistanceToOverlap(corners_, blurred))
      Note(CauseKind::kDoubtfulPose, place_m);
  }

  [[nodiscard]] bool IsNear(const Eigen::Vector2f& place_m, float within_m) const {
    return bounds_.squaredExteriorDistance(place_m) <= within_m * within_m &&
           (Contains(corners_, place_m) || DistanceToSides(corners_, place_m) <= within_m);
  }

  [[nodiscard]] bool IsNearer(CauseKind kind, const Eigen::Vector2f& place_m) const {
    const auto& known_m = places_m_[static_cast<std::size_t>(kind)];
    return !known_m || place_m.squaredNorm() < known_m->squaredNorm();
  }

  void Note(CauseKind kind, const Eigen::Vector2f& place_m, bool is_sure = true) {
    if (IsNearer(kind, place_m)) places_m_[static_cast<std::size_t>(kind)] = place_m;
    if (is_sure && kind <= CauseKind::kStep)
      nearest_m_ = std::min(nearest_m_.value_or(INFINITY), place_m.norm());
  }

  const Zone& zone_;
  Corners corners_;
  Eigen::AlignedBox2f bounds_;
  const WorldMap& map_;
  const Moment& moment_;
  Eigen::Isometry2f into_vehicle_;
  std::array<std::optional<Eigen::Vector2f>, kCauseKindCount> places_m_;
  std::optional<float> nearest_m_;
  bool has_drop_ = false;
  Eigen::AlignedBox2f under_beams_;  // The part of the zone in which something could lie unseen.
};

}  // namespace

bool IsKnownFree(const WorldMap& map, const Eigen::Vector2i& index, float height_m, Instant now) {
  const auto was_low = [&](const Eigen::Vector2i& at) { return map.cells()[at].hidden_cm <= 100 * height_m; };
  return AnyAround(index, 1, was_low) && !DoubtOf(map, index, height_m, now);
}

void JudgeZones(std::span<const Zone> zones, const WorldMap& map, const Moment& moment,
                ZoneReports& reports) {
  reports.resize(zones.size());
  for (std::size_t i = 0; i < zones.size(); ++i) {
    Inquiry inquiry(zones[i], map, moment);
    inquiry.AskCells();
    inquiry.AskMarks();
    inquiry.AskFloor();
    inquiry.Report(reports[i]);
  }
}

}  // namespace lookout
