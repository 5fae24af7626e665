#include <algorithm>
#include <cmath>
#include <numbers>

#include "lab/proving/course.hpp"

namespace lookout {
namespace {

class SiteBuilder {
 public:
  SiteBuilder(Course& course, Dice& dice)
      : course_(course), route_(course.route), scene_(course.scene), dice_(dice) {
    constexpr double kVergeM = 1.1;
    constexpr double kRackPairM = 1.3;
    const double half_width_m = course.vehicle.half_width_m;
    course.inner_edge_m = -half_width_m - dice.Uniform(0.3F, 0.7F);
    course.verge_m = half_width_m + 0.3 + kVergeM / 2;
    course.outer_edge_m = course.verge_m + kVergeM / 2 + dice.Uniform(0, 0.4F);
    course.route = {.lane_m = dice.Uniform(30, 50) + 2 * course.lane_margin_m(),
                    .radius_m = kRackPairM - course.inner_edge_m + dice.Uniform(0, 1.5F),
                    .sense = dice.Uniform() < 0.5F ? 1.0 : -1.0};
    course.start_m = -dice.Uniform() * std::numbers::pi * route_.radius_m;  // In a bend, so at any heading.
    scene_.vehicle.motion = StandingAt(route_.At(course.start_m));
    from_m_ = course.lane_margin_m();
    to_m_ = route_.lane_m - from_m_;
    bend_m_ =
        std::hypot(route_.radius_m + half_width_m, course.vehicle.overhang_m()) + dice.Uniform(0.6F, 1.5F);
  }

  void Warehouse() {
    constexpr double kHalfRackM = 0.55;
    for (const double lane_m : Lanes()) {
      for (const double outward_m : {course_.inner_edge_m - kHalfRackM, course_.outer_edge_m + kHalfRackM}) {
        Add({.shape = Shape::kRack, .length_m = static_cast<float>(to_m_ - from_m_), .variant = Variant()},
            lane_m + route_.lane_m / 2, outward_m);
      }
    }
    const double side_m = std::max(bend_m_, route_.radius_m + course_.outer_edge_m + 1.5) + 3;
    Hall(bend_m_ + 3, side_m, 8);
    if (dice_.Uniform() < 0.3F) scene_.ground.surface = Surface::kPolished;
    scene_.objects.push_back({.shape = Shape::kForklift,
                              .motion = {.path = {{2, side_m - 1.5, 4}, {route_.lane_m - 2, side_m - 1.5, 4}},
                                         .speed_mps = 2,
                                         .loop = true}});
    Rock(0.3F);
  }

  void Corridors() {
    constexpr float kCeilingM = 3.6F;
    const double side_m = std::max(bend_m_, route_.radius_m + course_.outer_edge_m + 0.5);
    Hall(bend_m_, side_m, kCeilingM);
    for (const double lane_m : Lanes()) {
      for (const double outward_m : {course_.inner_edge_m - 0.1, course_.outer_edge_m + 0.1})
        CorridorWall(lane_m, outward_m, kCeilingM);
      for (const double end_m : {lane_m + from_m_, lane_m + to_m_}) {
        AddWall(end_m, course_.inner_edge_m - 0.1, end_m, -route_.radius_m, kCeilingM);
        AddWall(end_m, course_.outer_edge_m + 0.1, end_m, side_m - route_.radius_m, kCeilingM);
      }
    }
    // A lift with doors at both ends, and a door in the other corridor.
    const double cabin_m = course_.vehicle.rear_m + course_.vehicle.reach_m + 1.5;
    const double lift_m = std::min(dice_.Uniform(0.3F, 0.6F) * route_.lane_m, to_m_ - cabin_m);
    for (const double along_m : {lift_m, lift_m + cabin_m, route_.half_lap_m() + 0.5 * route_.lane_m}) {
      course_.doorways.push_back({along_m, static_cast<ObjectId>(scene_.objects.size())});
      Add({.length_m = 0.05F,
           .width_m = static_cast<float>(course_.outer_edge_m - course_.inner_edge_m),
           .height_m = 2.3F},
          along_m, (course_.outer_edge_m + course_.inner_edge_m) / 2);
    }
    if (dice_.Uniform() < 0.5F) scene_.ground.surface = Surface::kPolished;
    Rock(0.2F);
  }

  void Pavement() {
    constexpr double kFurnitureM = 0.8;
    const double kerb_m = std::max(bend_m_, route_.radius_m + course_.outer_edge_m + kFurnitureM);
    const float kerb_height_m = dice_.Uniform(0.1F, 0.16F);
    for (const double side : {-1.0, 1.0}) {
      const GroundPatch road{.x_m = static_cast<float>(route_.lane_m / 2),
                             .y_m = static_cast<float>(side * (kerb_m + 4)),
                             .length_m = 300,
                             .width_m = 8,
                             .height_m = -kerb_height_m};
      AddHazard("kerb", road);
      Road(side * kerb_m, side);
    }
    for (const double lane_m : Lanes()) {
      for (double at_m = from_m_; at_m < to_m_ - 3;) {
        const double length_m = std::min<double>(dice_.Uniform(4, 12), to_m_ - at_m);
        const double set_back_m = dice_.Uniform(0, 0.5F);
        Add({.shape = dice_.Uniform() < 0.25F ? Shape::kMeshFence : Shape::kBox,
             .length_m = static_cast<float>(length_m),
             .width_m = 0.1F,
             .height_m = dice_.Uniform(2, 7)},
            lane_m + at_m + length_m / 2, course_.inner_edge_m - set_back_m - 0.05);
        at_m += length_m + dice_.Uniform(0, 1.5F);
      }
      for (double at_m = from_m_ + dice_.Uniform(0, 5); at_m < to_m_; at_m += dice_.Uniform(4, 12)) {
        Add({.shape = DrawOneOf(dice_, std::array{Shape::kPole, Shape::kSign, Shape::kCylinder}),
             .bloom_m = 0.03F},
            lane_m + at_m, course_.outer_edge_m + kFurnitureM / 2);
      }
    }
    Rock(1);
  }

  void Yard() {
    constexpr float kSteepestSlope = 0.15F;
    for (int i = 0; i < 6; ++i) {
      // Side by side along the lanes, so that their slopes do not add up.
      const float radius_m = dice_.Uniform(0.6F, 1) * static_cast<float>(route_.lane_m / 6);
      const PlanarPose top =
          route_.At(Lanes()[i % 2] + route_.lane_m * (0.5 + (i >> 1)) / 3, radius_m - route_.radius_m);
      scene_.ground.hills.push_back({static_cast<float>(top.position_m.x()),
                                     static_cast<float>(top.position_m.y()), radius_m,
                                     dice_.Uniform(-0.6F, 1) * kSteepestSlope * radius_m / 1.54F});
    }
    const PlanarPose lawn = route_.At(dice_.Uniform(0.2F, 0.8F) * route_.lane_m);
    scene_.ground.patches.push_back({.x_m = static_cast<float>(lawn.position_m.x()),
                                     .y_m = static_cast<float>(lawn.position_m.y()),
                                     .length_m = 8,
                                     .width_m = 6,
                                     .surface = Surface::kGrass,
                                     .grass_height_m = dice_.Uniform(0.02F, 0.06F)});
    constexpr std::array kThings{Shape::kTree,  Shape::kBush, Shape::kPole, Shape::kCar,
                                 Shape::kTruck, Shape::kBox,  Shape::kVan};
    for (int i = 0; i < 30; ++i) {
      constexpr double kLargestRadiusM = 4.6;
      Add({.shape = DrawOneOf(dice_, kThings), .variant = Variant()},
          dice_.Uniform() * 2 * route_.half_lap_m(),
          bend_m_ - route_.radius_m + kLargestRadiusM + dice_.Uniform(0, 15), dice_.Uniform(0, 3));
    }
    for (const double lane_m : Lanes()) {
      for (double at_m = from_m_ + 1; at_m < to_m_ - 1; at_m += dice_.Uniform(4, 12))
        Add({.length_m = dice_.Uniform(0.5F, 2), .height_m = dice_.Uniform(0.5F, 2.5F)}, lane_m + at_m,
            course_.inner_edge_m - 0.5);
    }
    Rock(2.5F);
  }

  void Walkers() {
    for (int i = 0; i < 4; ++i) {
      const double lane_m = Lanes()[i % 2];
      // Nobody walks through a shut door.
      constexpr double kFromDoorM = 0.6;
      const double home_m = lane_m + (i < 2 ? from_m_ : to_m_);
      double from_m = lane_m + from_m_;
      double to_m = lane_m + to_m_;
      for (const Doorway& doorway : course_.doorways) {
        if (doorway.along_m < home_m) from_m = std::max(from_m, doorway.along_m + kFromDoorM);
        if (doorway.along_m > home_m) to_m = std::min(to_m, doorway.along_m - kFromDoorM);
      }
      const auto somewhere = [&] {
        const double along_m = std::lerp(from_m, to_m, dice_.Uniform());
        return WaypointAt(route_.At(along_m, course_.verge_m), dice_.Uniform(1, 10));
      };
      scene_.objects.push_back({.shape = Shape::kPerson,
                                .motion = {.path = {somewhere(), somewhere(), somewhere()},
                                           .speed_mps = dice_.Uniform(0.8F, 1.7F),
                                           .loop = true},
                                .height_m = dice_.Uniform(1.1F, 1.95F)});
    }
  }

  void Weather(double seconds) {
    const Spell spell{.appear_s = dice_.Uniform(0.1F, 0.5F) * seconds,
                      .vanish_s = dice_.Uniform(0.6F, 0.9F) * seconds};
    Air& air = scene_.air;
    const PlanarPose place = route_.At(dice_.Uniform() * route_.lane_m, dice_.Uniform(0, 2));
    switch (static_cast<int>(dice_.Uniform(0, 5))) {
      case 0:
        air = {.snow = dice_.Uniform(0.005F, 0.04F), .spell = spell};
        break;
      case 1:
        air = {.spell = spell, .rain = dice_.Uniform(0.002F, 0.02F)};
        break;
      case 2:
        air.plumes.push_back({.particles = Particles::kDust,
                              .x_m = static_cast<float>(place.position_m.x()),
                              .y_m = static_cast<float>(place.position_m.y()),
                              .visibility_m = dice_.Uniform(3, 30),
                              .spell = {spell.appear_s, spell.appear_s + 10}});
        break;
      case 3:
        air.plumes.push_back({.particles = Particles::kSpray,
                              .x_m = -4,
                              .height_m = 1.5F,
                              .visibility_m = 10,
                              .follows = static_cast<ObjectId>(scene_.objects.size())});
        scene_.objects.push_back(
            {.shape = Shape::kCar,
             .motion = {.path = {{-20, bend_m_ + 2, 2}, {route_.lane_m + 20, bend_m_ + 2, 2}},
                        .speed_mps = 8,
                        .loop = true}});
        break;
      default:
        scene_.sensor.dirt.push_back({.bearings = {Radians(-40.0F), Radians(80.0F)},
                                      .highest_rad = Radians(dice_.Uniform(-8, 2)),
                                      .appear_s = spell.appear_s,
                                      .vanish_s = spell.appear_s + 6});
    }
  }

  // Across the lane, about as far on as the vehicle gets.
  void DeadEnd(double seconds) {
    constexpr float kLengthM = 3;
    const double wanted_m = std::min(0.4 * seconds * course_.vehicle.speed_mps, 2 * route_.half_lap_m() - 1);
    const double into_m = route_.IntoLane(wanted_m);
    const double end_m = wanted_m - into_m + std::clamp(into_m, from_m_ + 6, to_m_ - kLengthM);
    const PlanarPose middle =
        route_.At(end_m + kLengthM / 2, (course_.outer_edge_m + course_.inner_edge_m) / 2);
    GroundPatch patch{.x_m = static_cast<float>(middle.position_m.x()),
                      .y_m = static_cast<float>(middle.position_m.y()),
                      .length_m = kLengthM,
                      .width_m = static_cast<float>(course_.outer_edge_m - course_.inner_edge_m)};
    const std::string_view name =
        DrawOneOf(dice_, std::array<std::string_view, 4>{"step_up", "step_down", "pit", "water"});
    patch.height_m = dice_.Uniform(0.1F, 0.18F) * (name == "step_up" ? 1.0F : name == "pit" ? -8.0F : -1.0F);
    if (name == "water") patch.surface = Surface::kWater;
    AddHazard(name, patch);
    course_.end_m = end_m;
  }

  // Up, along a landing and down again, across the first lane. It is no hazard.
  void Ramp() {
    const float length_m = dice_.Uniform(2, 3);
    const float rise_m = length_m * std::tan(Radians(dice_.Uniform(2, 6)));
    double along_m = from_m_ + 2 + dice_.Uniform() * (to_m_ - from_m_ - 3 * length_m - 4);
    for (const auto& [height_m, change_m] :
         {std::pair(0.0F, rise_m), std::pair(rise_m, 0.0F), std::pair(rise_m, -rise_m)}) {
      const PlanarPose middle =
          route_.At(along_m + length_m / 2, (course_.outer_edge_m + course_.inner_edge_m) / 2);
      // They overlap a little, so that rounding leaves no crack between them.
      scene_.ground.patches.push_back(
          {.x_m = static_cast<float>(middle.position_m.x()),
           .y_m = static_cast<float>(middle.position_m.y()),
           .length_m = length_m + 1e-3F,
           .width_m = static_cast<float>(course_.outer_edge_m - course_.inner_edge_m),
           .height_m = height_m,
           .rise_m = change_m});
      along_m += length_m;
    }
  }

 private:
  [[nodiscard]] std::array<double, 2> Lanes() const { return {0, route_.half_lap_m()}; }
  std::uint32_t Variant() { return 1 + static_cast<std::uint32_t>(dice_.Uniform(0, 1000)); }

  void Add(SceneObject object, double along_m, double outward_m, double turn_rad = 0) {
    object.motion = StandingAt(route_.At(along_m, outward_m), turn_rad);
    scene_.objects.push_back(object);
  }

  void AddWall(double from_along_m, double from_outward_m, double to_along_m, double to_outward_m,
               float height_m) {
    scene_.objects.push_back(Wall(route_.At(from_along_m, from_outward_m).position_m,
                                  route_.At(to_along_m, to_outward_m).position_m, height_m));
  }

  void AddHazard(std::string_view name, const GroundPatch& patch) {
    scene_.ground.patches.push_back(patch);
    const auto corner = [&](float ahead, float left) {
      return Eigen::Vector2f(patch.x_m + ahead * patch.length_m / 2, patch.y_m + left * patch.width_m / 2);
    };
    course_.terrain_hazards.push_back({name, {corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)}});
  }

  void Hall(double end_m, double side_m, float height_m) {
    const std::array<Eigen::Vector2d, 4> corners{{{-end_m, -side_m},
                                                  {route_.lane_m + end_m, -side_m},
                                                  {route_.lane_m + end_m, side_m},
                                                  {-end_m, side_m}}};
    for (std::size_t i = 0; i < corners.size(); ++i)
      scene_.objects.push_back(Wall(corners[i], corners[(i + 1) % 4], height_m));
    scene_.objects.push_back({.motion = {.x_m = route_.lane_m / 2},
                              .length_m = static_cast<float>(route_.lane_m + 2 * end_m),
                              .width_m = static_cast<float>(2 * side_m),
                              .height_m = 0.2F,
                              .lift_m = height_m});
  }

  // With doors and glass, set back a little.
  void CorridorWall(double lane_m, double outward_m, float height_m) {
    constexpr double kDoorM = 0.9;
    for (double at_m = from_m_; at_m < to_m_;) {
      const double gap_m = std::min(at_m + dice_.Uniform(3, 14), to_m_);
      AddWall(lane_m + at_m, outward_m, lane_m + gap_m, outward_m, height_m);
      at_m = gap_m + kDoorM;
      if (at_m < to_m_) {
        Add({.shape = dice_.Uniform() < 0.25F ? Shape::kGlass : Shape::kDoor, .length_m = kDoorM},
            lane_m + gap_m + kDoorM / 2, outward_m);
      }
    }
  }

  // Beyond a kerb at `kerb_y_m`: parked and passing cars, and the houses opposite.
  void Road(double kerb_y_m, double side) {
    for (double x_m = dice_.Uniform(-10, 0); x_m < route_.lane_m + 10; x_m += dice_.Uniform(6, 16)) {
      scene_.objects.push_back({.shape = dice_.Uniform() < 0.8F ? Shape::kCar : Shape::kVan,
                                .motion = {.x_m = x_m, .y_m = kerb_y_m + side * 1.3},
                                .variant = Variant()});
      scene_.objects.push_back(Wall({x_m, kerb_y_m + side * dice_.Uniform(10, 13)},
                                    {x_m + 7, kerb_y_m + side * 11}, dice_.Uniform(4, 12)));
    }
    for (const Shape shape : {Shape::kCar, Shape::kTruck, Shape::kCyclist}) {
      const double y_m = kerb_y_m + side * (shape == Shape::kCyclist ? 3 : 5.5);
      scene_.objects.push_back({.shape = shape,
                                .motion = {.path = {{-100, y_m}, {route_.lane_m + 100, y_m}},
                                           .speed_mps = dice_.Uniform(3, 12),
                                           .loop = true,
                                           .head_start_s = dice_.Uniform(0, 100)}});
    }
  }

  void Rock(float most_deg) {
    Carrier& vehicle = scene_.vehicle;
    vehicle.pitch_amplitude_rad = Radians(dice_.Uniform(0, most_deg));
    vehicle.pitch_period_s = dice_.Uniform(0.6F, 2);
    vehicle.roll_amplitude_rad = Radians(dice_.Uniform(0, most_deg));
    vehicle.roll_period_s = dice_.Uniform(0.6F, 2);
  }

  Course& course_;
  const Route& route_;
  Scene& scene_;
  Dice& dice_;
  double from_m_;  // The part of each lane that has things beside it.
  double to_m_;
  double bend_m_;  // From the centre of a bend to beyond all that the zone sweeps.
};

}  // namespace

void BuildSite(Course& course, const CourseOptions& options, Dice& dice) {
  SiteBuilder builder(course, dice);
  constexpr std::array kSites{&SiteBuilder::Warehouse, &SiteBuilder::Corridors, &SiteBuilder::Pavement,
                              &SiteBuilder::Yard};
  (builder.*kSites[static_cast<std::size_t>(course.site)])();
  builder.Walkers();
  if (dice.Uniform() < 0.3F && options.has_hazards) builder.DeadEnd(options.seconds);
  if (course.site == SiteKind::kYard && dice.Uniform() < 0.7F && !options.has_clear_air)
    builder.Weather(options.seconds);
  const bool may_have_ramp = course.site == SiteKind::kWarehouse || course.site == SiteKind::kPavement;
  if (may_have_ramp && !course.end_m && dice.Uniform() < 0.4F) builder.Ramp();
}

}  // namespace lookout
