#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/geometry/shapes.hpp"
#include "io/config/config.hpp"
#include "lab/proving/route.hpp"
#include "lab/simulation/dice.hpp"
#include "lab/simulation/scene.hpp"
#include "lab/simulation/wheels.hpp"

namespace lookout {

enum class SiteKind : std::uint8_t { kWarehouse, kCorridors, kPavement, kYard };
constexpr std::array<std::string_view, 4> kSiteNames{"warehouse", "corridors", "pavement", "yard"};

// What is not to be left to the seed.
struct CourseOptions {
  std::optional<SiteKind> site{};
  std::string sensor{};  // A simulated model.
  bool has_clear_air = false;
  bool has_hazards = true;  // Without them there is only the site's ordinary traffic.
  double packet_loss = 0;   // As a share.
  double seconds = 120;
};

struct TestVehicle {
  static constexpr double kReactionS = 0.3;  // A turn of the lidar, the controller and the brakes' delay.
  static constexpr double kSpareM = 0.2;

  Eigen::AlignedBox3f body_m;
  double speed_mps = 1;
  DriveLimits limits{.moves_sideways = false, .acceleration_mps2 = 1.5, .braking_mps2 = 2.5};
  Zone zone;
  float headroom_m = 2.2F;

  // Of the body and the zone together, from the origin.
  double reach_m = 0;
  double rear_m = 0;
  double half_width_m = 0;

  [[nodiscard]] double overhang_m() const { return std::max(reach_m, rear_m); }

  [[nodiscard]] double StoppingDistance(double from_mps) const {
    return from_mps * kReactionS + from_mps * from_mps / (2 * limits.braking_mps2) + kSpareM;
  }
};

// Ground that the vehicle must not drive onto.
struct TerrainHazard {
  std::string_view name;
  Footprint outline;
};

// A door across a lane, which opens for a vehicle that waits.
struct Doorway {
  double along_m = 0;  // Within the first lap.
  ObjectId id = 0;
};

// One run of the proving ground, before anything has moved.
struct Course {
  std::uint32_t seed = 0;
  SiteKind site = SiteKind::kWarehouse;
  TestVehicle vehicle;
  Route route;
  double start_m = 0;
  bool has_hazards = true;
  std::optional<double> end_m{};  // Where the ground ends the route, if it does.

  // Along each lane, outwards from its middle. What stands keeps within them, and people pass in the verge.
  double inner_edge_m = 0;
  double verge_m = 0;
  double outer_edge_m = 0;

  Scene scene;
  std::vector<TerrainHazard> terrain_hazards;
  std::vector<Doorway> doorways;
  Config config;                       // Lookout's.
  std::vector<std::string> stand_ins;  // For the user: the lidars that are not simulated as configured.

  // How far from each end of a lane nothing may stand, because the zone swings wide in the bends.
  [[nodiscard]] double lane_margin_m() const { return vehicle.overhang_m() + 0.5; }
};

// The simulated models that need no calibration of a real unit.
std::vector<std::string_view> CourseModelNames();

// The lidars, body and first zone of `own` are used if it has them, and its other settings always. Throws
// InputError if its lidars cannot be simulated.
Course DrawCourse(std::uint32_t seed, const CourseOptions& options, const Config& own);

// Adds the ground, the buildings and the traffic to a course that has its vehicle.
void BuildSite(Course& course, const CourseOptions& options, Dice& dice);

template <typename Choices>
auto DrawOneOf(Dice& dice, const Choices& choices) {
  return choices[static_cast<std::size_t>(dice.Uniform() * static_cast<float>(choices.size()))];
}

inline Motion StandingAt(const PlanarPose& pose, double turn_rad = 0) {
  return {.x_m = pose.position_m.x(), .y_m = pose.position_m.y(), .heading_rad = pose.heading_rad + turn_rad};
}

inline Waypoint WaypointAt(const PlanarPose& pose, double wait_s = 0) {
  return {pose.position_m.x(), pose.position_m.y(), wait_s};
}

}  // namespace lookout
