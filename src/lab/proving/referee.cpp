#include "lab/proving/referee.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cstring>
#include <ranges>
#include <utility>

#include "lookout/v1/snapshot.pb.h"

namespace lookout {
namespace {

// A zone that is clear for less than this has not let the vehicle go, so it is still the same stop.
constexpr double kShortestGoS = 0.3;
constexpr double kStartUpS = 1;
constexpr double kDrivingMps = 0.05;

// An edge in the floor lies somewhere between two rings.
constexpr float kNearEdgeM = 0.5F;

std::string WordsOf(const Snapshot& snapshot) {
  constexpr std::array kStates{"unknown", "clear", "occupied"};
  const ZoneReport& zone = snapshot.zones.front();
  std::string words = std::string("Lookout calls the zone ") + kStates[static_cast<std::size_t>(zone.state)];
  for (const Cause& cause : zone.causes) {
    const std::string& name =
        v1::CauseKind_Name(static_cast<v1::CauseKind>(static_cast<int>(cause.kind) + 1));
    words += fmt::format(", {} at {:.1f} {:.1f}",
                         boost::algorithm::to_lower_copy(name.substr(std::strlen("CAUSE_KIND_"))),
                         cause.place_m.x(), cause.place_m.y());
  }
  const char* separator = "; its health: ";
  for (int i = 0; std::cmp_less(i, kReasonCount); ++i) {
    if (!snapshot.health.reasons.Has(static_cast<Reason>(i))) continue;
    const std::string& name = v1::Reason_Name(static_cast<v1::Reason>(i + 1));
    words += std::exchange(separator, ", ");
    words += boost::algorithm::to_lower_copy(name.substr(name.find('_') + 1));
  }
  return snapshot.health.reasons.empty() ? words + "; its health is good" : words;
}

Picture::Layer LayerOf(Picture::Ink ink, std::string legend, const std::vector<Corners>& polygons,
                       const Eigen::Isometry2f& into_picture) {
  constexpr float kDotSpacingM = 0.04F;
  constexpr float kShownM = 6;
  Picture::Layer layer{ink, std::move(legend)};
  for (const Corners polygon : polygons) {
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      const Eigen::Vector2f side = polygon[(i + 1) % polygon.size()] - polygon[i];
      for (float at_m = 0; at_m < side.norm(); at_m += kDotSpacingM) {
        const Eigen::Vector2f dot_m = into_picture * (polygon[i] + side.normalized() * at_m);
        if (dot_m.norm() < kShownM) layer.dots_m.push_back({dot_m.x(), dot_m.y()});
      }
    }
  }
  return layer;
}

}  // namespace

void ZoneTally::operator+=(const ZoneTally& other) {
  for (const auto count : {&ZoneTally::encounters, &ZoneTally::false_clears, &ZoneTally::contacts,
                           &ZoneTally::false_stops, &ZoneTally::forced_stops, &ZoneTally::stuck})
    this->*count += other.*count;
  for (const auto sum : {&ZoneTally::seconds, &ZoneTally::stopped_s, &ZoneTally::needlessly_stopped_s,
                         &ZoneTally::driven_m, &ZoneTally::led_m})
    this->*sum += other.*sum;
}

Referee::Referee(const Course& course, const LiveScene& live, const Director& director)
    : course_(course),
      live_(live),
      director_(director),
      ledger_(course, live.world),
      pose_(course.route.At(course.start_m)) {}

void Referee::Add(const SimulatedPacket& packet) { ledger_.Add(packet, pose_); }

void Referee::Vouch(double time_s, bool leads) {
  ledger_.Vouch(pose_.position_m.cast<float>(), time_s);
  stop_.forced.lasted_s = 0;
  if (!zone_.empty()) ledger_.Vacate(BoundsOf(zone_), kNearZoneM);
  if (leads) Justify(time_s);
  is_led_ = leads;
}

void Referee::Justify(double time_s) {
  justified_s_ = excused_s_ = time_s;
  stop_.provable.lasted_s = stop_.forced.lasted_s = 0;
  is_stuck_ = false;
}

std::string_view Referee::NameOf(ObjectId id) const {
  if (id <= TrueOutline::kTerrain) return course_.terrain_hazards[TrueOutline::kTerrain - id].name;
  const std::string_view name = director_.NameOf(id);
  return name.empty() ? "other" : name;
}

std::string_view Referee::LatelyMet() const {
  return last_met_ && last_s_ - last_met_->second < kStuckAfterS + 2 ? NameOf(last_met_->first) : "";
}

void Referee::Fail(const Verdict& verdict, Failure::Kind kind, std::string_view hazard) {
  constexpr std::ptrdiff_t kMostPicturesOfAKind = 3;
  constexpr float kSideM = 8;
  Failure& failure = failures_.emplace_back(Failure{kind, last_s_, hazard});
  if (std::ranges::count(failures_, kind, &Failure::kind) > kMostPicturesOfAKind) return;

  const Eigen::Vector2f place_m = pose_.position_m.cast<float>();
  const std::vector<TrueOutline> outlines =
      OutlinesIn({place_m.array() - kSideM, place_m.array() + kSideM}, course_, live_.world, last_s_);
  std::vector<Corners> things;
  things.reserve(outlines.size());
  for (const TrueOutline& outline : outlines) things.push_back(CornersOf(outline.corners));
  const Eigen::Isometry2f into_vehicle = pose_.Inverse().Transform().cast<float>();
  failure.picture = {.caption = {},
                     .centre_m = {1.5F, 0},
                     .side_m = kSideM,
                     .layers = {LayerOf(Picture::Ink::kTruth, "what is there", things, into_vehicle),
                                LayerOf(Picture::Ink::kContext, "vehicle", {body_}, into_vehicle),
                                LayerOf(Picture::Ink::kWrong, "zone", {zone_}, into_vehicle)}};
  if (verdict.snapshot == nullptr) return;

  failure.said = WordsOf(*verdict.snapshot);
  std::vector<Corners> tracks;
  tracks.reserve(verdict.snapshot->tracks.size());
  for (const TrackReport& track : verdict.snapshot->tracks) tracks.push_back(CornersOf(track.footprint));
  failure.picture.layers.push_back(
      LayerOf(Picture::Ink::kResult, "Lookout's tracks", tracks, Eigen::Isometry2f::Identity()));
}

// Whoever is upright is seen to leave, and so is a door.
void Referee::NoteHazards() {
  constexpr float kAheadM = 2;
  constexpr double kIntervalS = 0.1;
  if (last_s_ - noted_s_ < kIntervalS) return;
  noted_s_ = last_s_;
  const Eigen::AlignedBox2f zone_m = BoundsOf(zone_);
  for (const TrueOutline& outline : OutlinesIn(
           {zone_m.min().array() - kAheadM, zone_m.max().array() + kAheadM}, course_, live_.world, last_s_)) {
    const std::string_view name = director_.NameOf(outline.id);
    if (!name.empty() && name != "door" && name != "walker" && name != "child")
      ledger_.Occupy(outline, static_cast<float>(last_s_));
  }
}

void Referee::JudgeThings(const Verdict& verdict, double speed_mps) {
  constexpr double kForgottenAfterS = 3;
  struct Standing {
    float gap_m = INFINITY;
    bool touches = false;
  };
  Eigen::AlignedBox2f area_m = BoundsOf(zone_).merged(BoundsOf(body_));
  area_m = {area_m.min().array() - kNearEdgeM, area_m.max().array() + kNearEdgeM};
  std::map<ObjectId, Standing> standings;
  for (const TrueOutline& outline : OutlinesIn(area_m, course_, live_.world, last_s_)) {
    Standing& standing = standings[outline.id];
    if (outline.top_m > course_.vehicle.zone.bottom_m)
      standing.gap_m = std::min(standing.gap_m, GapBetween(CornersOf(outline.corners), zone_));
    standing.touches |= outline.bottom_m < course_.vehicle.body_m.max().z() &&
                        DistanceToOverlap(CornersOf(outline.corners), body_);
  }

  is_anything_near_ = is_at_dead_end_ = false;
  std::erase_if(visits_, [&](const auto& visit) { return visit.second.near_s < last_s_ - kForgottenAfterS; });
  for (auto& [id, visit] : visits_) {
    if (!standings.contains(id) || standings[id].gap_m > 0) visit.outside_s = last_s_;
  }
  for (const auto& [id, standing] : standings) {
    if (standing.gap_m > (id <= TrueOutline::kTerrain ? kNearEdgeM : kNearZoneM) && !standing.touches)
      continue;
    const std::string_view name = NameOf(id);
    const auto count = [&](int ZoneTally::* what) {
      ++(tally_.*what);
      ++(by_hazard_[name].*what);
    };
    const auto [entry, is_new] = visits_.try_emplace(id, Visit{.outside_s = last_s_});
    Visit& visit = entry->second;
    visit.near_s = last_s_;
    last_met_ = {id, last_s_};
    is_anything_near_ = true;
    is_at_dead_end_ |= id <= TrueOutline::kTerrain;
    if (is_new && (met_.insert(id).second || id < std::ssize(course_.scene.objects)))
      count(&ZoneTally::encounters);

    const bool is_overlooked = verdict.is_clear && last_s_ - visit.outside_s >
                                                       1 / course_.scene.sensor.turn_rate_hz +
                                                           Seconds(course_.config.perception.snapshot_period);
    if (is_overlooked && !std::exchange(visit.is_falsely_cleared, true)) {
      count(&ZoneTally::false_clears);
      Fail(verdict, Failure::Kind::kFalseClear, name);
    }
    if (standing.touches && speed_mps > kDrivingMps && !std::exchange(visit.is_touched, true)) {
      count(&ZoneTally::contacts);
      Fail(verdict, Failure::Kind::kContact, name);
    }
  }
}

// It came only a moment before its reason, so the vehicle would have stopped there anyway.
void Referee::WithdrawStop() {
  tally_.false_stops -= static_cast<int>(std::exchange(stop_.provable.is_counted, false));
  tally_.forced_stops -= static_cast<int>(std::exchange(stop_.forced.is_counted, false));
  std::erase_if(failures_, [&](const Failure& failure) {
    return failure.time_s >= stop_.began_s && failure.kind >= Failure::Kind::kFalseStop;
  });
}

void Referee::JudgeStop(const Verdict& verdict, double step_s) {
  constexpr double kLingeringS = 1;
  if (!verdict.is_clear) tally_.stopped_s += step_s;
  const bool begins = !verdict.is_clear && last_s_ - std::exchange(unclear_s_, last_s_) > kShortestGoS;
  if (begins) stop_ = {.began_s = last_s_, .provable = {}, .forced = {}};
  if (is_anything_near_ && !verdict.is_clear && last_s_ - stop_.began_s <= kShortestGoS) WithdrawStop();
  if (is_anything_near_ || last_s_ < kStartUpS || last_s_ - unclear_s_ > kShortestGoS) {
    Justify(last_s_);
    return;
  }
  if (verdict.is_clear) return;

  tally_.needlessly_stopped_s += step_s;
  const bool is_forced = !ledger_.Proves(zone_, last_s_);
  if (is_forced) excused_s_ = last_s_;
  Stop::Kind& kind = is_forced ? stop_.forced : stop_.provable;
  kind.lasted_s += step_s;
  if ((begins || kind.lasted_s >= kLingeringS) && !std::exchange(kind.is_counted, true)) {
    ++(is_forced ? tally_.forced_stops : tally_.false_stops);
    Fail(verdict, is_forced ? Failure::Kind::kForcedStop : Failure::Kind::kFalseStop, LatelyMet());
  }
  if (last_s_ - excused_s_ >= kStuckAfterS && !std::exchange(is_stuck_, true)) {
    ++tally_.stuck;
    Fail(verdict, Failure::Kind::kStuck, LatelyMet());
  }
}

void Referee::JudgeStanding(const Verdict& verdict, double speed_mps) {
  if (speed_mps > kDrivingMps) moved_s_ = last_s_;
  if (last_s_ - moved_s_ <= kDeadlockAfterS || std::exchange(is_deadlocked_, true)) return;
  if (!std::exchange(is_stuck_, true)) ++tally_.stuck;
  const auto latest =
      std::ranges::max_element(visits_, {}, [](const auto& visit) { return visit.second.near_s; });
  Fail(verdict, Failure::Kind::kDeadlock, latest == visits_.end() ? "" : NameOf(latest->first));
}

void Referee::Judge(const Verdict& verdict) {
  const double time_s = Seconds(verdict.time.time_since_epoch());
  const double step_s = time_s - std::exchange(last_s_, time_s);
  const EgoState ego = live_.vehicle.StateAt(time_s);
  tally_.seconds += step_s;
  const double step_m = (ego.pose.position_m - pose_.position_m).norm();
  tally_.driven_m += step_m;
  if (std::exchange(is_led_, false)) tally_.led_m += step_m;
  pose_ = ego.pose;

  const Eigen::Isometry2f into_scene = pose_.Transform().cast<float>();
  zone_.clear();
  for (const Eigen::Vector2f& corner : course_.vehicle.zone.corners) zone_.push_back(into_scene * corner);
  const Eigen::AlignedBox3f& body_m = course_.vehicle.body_m;
  body_.clear();
  for (const auto corner : {Eigen::AlignedBox3f::BottomLeftFloor, Eigen::AlignedBox3f::BottomRightFloor,
                            Eigen::AlignedBox3f::TopRightFloor, Eigen::AlignedBox3f::TopLeftFloor})
    body_.push_back(into_scene * Eigen::Vector2f(body_m.corner(corner).head<2>()));

  NoteHazards();
  JudgeThings(verdict, ego.velocity_mps.norm());
  JudgeStop(verdict, step_s);
  JudgeStanding(verdict, ego.velocity_mps.norm());
}

}  // namespace lookout
