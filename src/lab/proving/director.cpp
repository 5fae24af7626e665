#include "lab/proving/director.hpp"

#include <algorithm>
#include <numbers>

namespace lookout {
namespace {

constexpr std::uint64_t kDirectorStream = std::uint64_t{1} << 56;
constexpr double kAcrossRad = std::numbers::pi / 2;
constexpr double kWaitS = 2;         // That the vehicle stands before anything gives way to it.
constexpr double kMetWithinM = 0.5;  // From the zone's end to a hazard's near side.
constexpr double kWalkMps = 1.2;
constexpr float kDark = 0.05F;

}  // namespace

Director::Director(const Course& course, World& world)
    : course_(course), world_(world), dice_(course.seed, kDirectorStream), is_open_(course.doorways.size()) {
  for (const Doorway& doorway : course.doorways) names_[doorway.id] = "door";
}

std::string_view Director::NameOf(ObjectId id) const {
  const auto found = names_.find(id);
  return found == names_.end() ? "" : found->second;
}

Director::Hazard Director::DrawHazard() {
  const auto person = [&](Posture posture) {
    return SceneObject{.shape = Shape::kPerson,
                       .motion = {.heading_rad = dice_.Uniform(0, 6.28F)},
                       .height_m = dice_.Uniform(1.5F, 1.95F),
                       .posture = posture};
  };
  const auto lane_m = static_cast<float>(course_.outer_edge_m - course_.inner_edge_m);
  const Motion across{.heading_rad = kAcrossRad};
  const float overhead_m = dice_.Uniform(0.3F, std::max(course_.vehicle.headroom_m - 0.3F, 0.4F));
  return DrawOneOf(
      dice_,
      std::vector<Hazard>{
          {"walker", person(Posture::kStanding), Exit::kWalks, true},
          {"child", {.shape = Shape::kPerson, .height_m = dice_.Uniform(0.8F, 1.2F)}, Exit::kWalks, true},
          {"crouching", person(Posture::kCrouching)},
          {"lying", person(Posture::kLying)},
          {"falling",
           {.shape = Shape::kPerson, .motion = across, .height_m = dice_.Uniform(1.5F, 1.95F)},
           Exit::kFallsFirst},
          {"crawling", person(Posture::kCrawling), Exit::kCrawlsUpFirst},
          {"lying_cylinder",
           {.shape = Shape::kLyingCylinder, .motion = across, .reflectivity = kDark},
           Exit::kIsDragged},
          {"standing_cylinder",
           {.shape = Shape::kCylinder, .width_m = 0.07F, .height_m = 0.4F, .reflectivity = kDark},
           Exit::kIsDragged},
          {"pallet", {.shape = Shape::kPallet}, Exit::kIsDragged},
          {"retroreflector",
           {.length_m = 0.4F, .width_m = 0.4F, .height_m = 0.7F, .reflectivity = 2.5F, .bloom_m = 0.04F},
           Exit::kIsDragged},
          {"forks",
           {.shape = Shape::kForklift,
            .motion = {.heading_rad = std::numbers::pi},
            .fork_height_m = overhead_m},
           Exit::kBacksAway},
          {"bar",
           {.length_m = 0.08F, .width_m = lane_m, .height_m = 0.08F, .lift_m = overhead_m},
           Exit::kRises},
          {"chain",
           {.shape = Shape::kChain,
            .motion = across,
            .length_m = lane_m,
            .height_m = dice_.Uniform(0.6F, 1.1F)},
           Exit::kRises},
          {"mesh", {.shape = Shape::kMeshFence, .motion = across, .length_m = lane_m}, Exit::kRises},
          {"glass", {.shape = Shape::kGlass, .motion = across, .length_m = lane_m}, Exit::kRises}});
}

bool Director::HasRoomAt(double along_m) const {
  constexpr double kClearanceM = 6;
  const Route& route = course_.route;
  const double into_m = route.IntoLane(along_m);
  const double lap_m = 2 * route.half_lap_m();
  return into_m > course_.lane_margin_m() + 2 && into_m < route.lane_m - course_.lane_margin_m() - 2 &&
         along_m < course_.end_m.value_or(INFINITY) - kClearanceM &&
         std::ranges::none_of(
             course_.doorways,
             [&](const Doorway& doorway) {
               return std::abs(std::remainder(doorway.along_m - along_m, lap_m)) <
                      course_.vehicle.reach_m + 3;
             });
}

// Along the lane, from its place to its farthest side.
double Director::HalfLengthOfHazard(double time_s) const {
  const Eigen::AlignedBox3f bounds_m = world_.BoundsOf(encounter_->id, time_s);
  const double x_m = course_.route.At(encounter_->along_m).position_m.x();
  return bounds_m.isEmpty() ? 0 : std::max(bounds_m.max().x() - x_m, x_m - bounds_m.min().x());
}

void Director::Stage(double time_s, double along_m) {
  Encounter encounter{.hazard = DrawHazard(), .along_m = along_m};
  const Hazard& hazard = encounter.hazard;
  encounter.outward_m =
      hazard.steps_in ? course_.verge_m
      : hazard.exit == Exit::kRises
          ? (course_.outer_edge_m + course_.inner_edge_m) / 2
          : dice_.Uniform(-0.7F, 0.7F) * (hazard.exit == Exit::kBacksAway ? 0 : course_.vehicle.half_width_m);
  SceneObject& object = encounter.hazard.object;
  object.motion = StandingAt(course_.route.At(along_m, encounter.outward_m), object.motion.heading_rad);
  object.appear_s = time_s;
  encounter.id = world_.Add(object);
  names_[encounter.id] = hazard.name;
  encounter_ = encounter;
}

// The path begins where the hazard is.
void Director::Move(std::vector<Waypoint> path, double speed_mps, double time_s) {
  SceneObject& object = encounter_->hazard.object;
  double length_s = 0;
  for (std::size_t i = 1; i < path.size(); ++i)
    length_s += path[i - 1].wait_s +
                std::hypot(path[i].x_m - path[i - 1].x_m, path[i].y_m - path[i - 1].y_m) / speed_mps;
  object.motion = {.heading_rad = object.motion.heading_rad,
                   .path = std::move(path),
                   .speed_mps = speed_mps,
                   .head_start_s = -time_s};
  encounter_->over_s = time_s + length_s;
  world_.Replace(encounter_->id, object);
}

void Director::StepIn(double time_s) {
  Encounter& encounter = *encounter_;
  Move({WaypointAt(course_.route.At(encounter.along_m, encounter.outward_m)),
        WaypointAt(course_.route.At(encounter.along_m))},
       dice_.Uniform(1, 1.6F), time_s);
  encounter.hazard.steps_in = false;
  encounter.outward_m = 0;
  encounter.over_s.reset();
}

void Director::Dismiss(double time_s, double vehicle_along_m) {
  constexpr double kFallS = 0.7;
  constexpr double kGettingUpS = 2;
  constexpr double kDownS = 4;
  Encounter& encounter = *encounter_;
  SceneObject& object = encounter.hazard.object;
  const auto at = [&](double along_m, double outward_m, double wait_s = 0) {
    return WaypointAt(course_.route.At(along_m, outward_m), wait_s);
  };
  const Waypoint here = at(encounter.along_m, encounter.outward_m);
  const Waypoint verge = at(encounter.along_m + 1, course_.verge_m);
  const double bumper_m = vehicle_along_m + course_.vehicle.body_m.max().x();
  Exit exit = encounter.hazard.exit;
  if (encounter.along_m < bumper_m && object.shape == Shape::kPerson) exit = Exit::kWalks;

  switch (exit) {
    case Exit::kWalks:
      object.posture_changes = {{time_s, Posture::kStanding, kGettingUpS}};
      return Move({at(encounter.along_m, encounter.outward_m, kGettingUpS), verge}, kWalkMps, time_s);
    case Exit::kFallsFirst: {
      // Across the lane they take no more of it than they did standing, so they never fall into the vehicle.
      const Waypoint spot = at(std::min(bumper_m + 1.2, encounter.along_m),
                               std::max(encounter.outward_m, course_.inner_edge_m + object.height_m / 2),
                               1 + kDownS + kGettingUpS);
      const double falls_s = time_s + std::hypot(spot.x_m - here.x_m, spot.y_m - here.y_m) / kWalkMps + 1;
      object.keeps_heading = true;
      object.posture_changes = {{falls_s, Posture::kLying, kFallS},
                                {falls_s + kDownS, Posture::kStanding, kGettingUpS}};
      return Move({here, spot, verge}, kWalkMps, time_s);
    }
    case Exit::kCrawlsUpFirst: {
      constexpr double kLongestCrawlS = 6;
      constexpr double kHalfLengthPerHeight = 0.42;
      const double close_m =
          std::min(bumper_m + std::max(0.7, kHalfLengthPerHeight * object.height_m), encounter.along_m);
      return Move({here, at(close_m, encounter.outward_m, kDownS),
                   at(encounter.along_m + 0.5, course_.verge_m), at(encounter.along_m + 2, course_.verge_m)},
                  std::max(0.4, (encounter.along_m - close_m) / kLongestCrawlS), time_s);
    }
    case Exit::kIsDragged:
      object.keeps_heading = true;
      return Move({here, verge}, 0.7, time_s);
    case Exit::kRises:
      object.lift_changes = {{time_s, course_.vehicle.headroom_m + 0.4F, 3}};
      encounter.over_s = time_s + 3;
      return world_.Replace(encounter.id, object);
    case Exit::kBacksAway: {
      constexpr double kGoneM = 12;
      const double speed_mps = course_.vehicle.speed_mps + 1.5;
      const PlanarPose away =
          course_.route.At(encounter.along_m, encounter.outward_m) * PlanarPose{{kGoneM, 0}};
      object.keeps_heading = true;
      object.vanish_s = time_s + kGoneM / speed_mps;
      return Move({here, WaypointAt(away)}, speed_mps, time_s);
    }
  }
}

void Director::WorkDoors(double time_s, double along_m, bool has_waited) {
  for (std::size_t i = 0; i < course_.doorways.size(); ++i) {
    const Doorway& doorway = course_.doorways[i];
    const double ahead_m = std::remainder(doorway.along_m - along_m, 2 * course_.route.half_lap_m());
    const bool is_passed = ahead_m < -course_.vehicle.rear_m - 0.3;
    const bool is_awaited = has_waited && !is_passed && ahead_m < course_.vehicle.reach_m + 1.5;
    if (!(is_open_[i] ? is_passed : is_awaited)) continue;
    is_open_[i] = !is_open_[i];

    SceneObject door = course_.scene.objects[doorway.id];
    const Waypoint shut{door.motion.x_m, door.motion.y_m};
    const Waypoint open =
        WaypointAt(course_.route.At(doorway.along_m, course_.outer_edge_m + door.width_m / 2));
    door.keeps_heading = true;
    door.motion = {.heading_rad = door.motion.heading_rad,
                   .path = is_open_[i] ? std::vector{shut, open} : std::vector{open, shut},
                   .speed_mps = 1,
                   .head_start_s = -time_s};
    world_.Replace(doorway.id, door);
  }
}

void Director::Update(double time_s, double along_m, double speed_mps) {
  constexpr double kStagedAheadM = 8;  // Of the zone's end.
  constexpr double kRemovedBehindM = 10;
  const TestVehicle& vehicle = course_.vehicle;
  if (speed_mps > 0.05) moved_s_ = time_s;
  const bool has_waited = time_s - moved_s_ > kWaitS;
  WorkDoors(time_s, along_m, has_waited);

  std::erase_if(past_, [&](Encounter& past) {
    if (along_m < past.along_m + vehicle.rear_m + kRemovedBehindM) return false;
    past.hazard.object.vanish_s = std::min(past.hazard.object.vanish_s, time_s);
    world_.Replace(past.id, past.hazard.object);
    return true;
  });

  if (!encounter_) {
    const double ahead_m = along_m + vehicle.reach_m + kStagedAheadM;
    if (course_.has_hazards && HasRoomAt(ahead_m)) Stage(time_s, ahead_m);
    return;
  }
  const double beyond_zone_m = encounter_->along_m - along_m - vehicle.reach_m;
  is_hazard_met_ = !encounter_->over_s && !encounter_->hazard.steps_in &&
                   beyond_zone_m < HalfLengthOfHazard(time_s) + kMetWithinM;
  if (encounter_->over_s) {
    if (time_s > *encounter_->over_s) past_.push_back(*std::exchange(encounter_, std::nullopt));
  } else if (encounter_->hazard.steps_in) {
    // So that they reach the zone's side about when its end reaches them, which leaves room to stop.
    if (beyond_zone_m < 0.4 + 0.6 * speed_mps) StepIn(time_s);
  } else if ((has_waited && is_hazard_met_) || encounter_->along_m < along_m) {
    Dismiss(time_s, along_m);
  }
}

}  // namespace lookout
