#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "core/camera/camera_model.hpp"
#include "lab/simulation/scene_air.hpp"
#include "lab/simulation/scene_objects.hpp"
#include "lab/simulation/scene_vehicle.hpp"

// A world to simulate, in a fixed frame with z up. Every member has a working default:
//
//   Scene scene{.objects = {{.shape = Shape::kPerson, .motion = {.x_m = 5, .vy_mps = 1.4}},
//                           Wall({8, -5}, {8, 5})}};

namespace lookout {

// What spoils a picture and is not smoke.
struct Nuisance {
  enum class Type : std::uint8_t { kDarkness, kGlare, kBlur, kOverexposure, kUnderexposure };

  Type type = Type::kDarkness;
  float strength = 1;  // From 0 to 1.
  double appear_s = 0;
  double vanish_s = std::numeric_limits<double>::infinity();
};

constexpr float kUsualCameraViewRad = Radians(70.0F);  // From left to right.

struct SceneCamera {
  Intrinsics intrinsics = Intrinsics::Ideal(320, 240, kUsualCameraViewRad);
  Mount mount{.position_m = {0, 0, 0.9F}};
  double rate_hz = 10;
  float noise = 1.5F;  // One standard deviation, in grey levels.
  std::vector<Nuisance> nuisances{};
};

struct Scene {
  std::vector<SceneObject> objects{};
  Ground ground{};
  Sensor sensor{};
  Carrier vehicle{};
  std::uint64_t seed = 1;  // Decides the noise, and the clothes, paint and stride of each object.
  Air air{};
  std::optional<SceneCamera> camera{};
  std::vector<Sensor> more_sensors{};

  [[nodiscard]] std::size_t lidar_count() const { return 1 + more_sensors.size(); }
  [[nodiscard]] const Sensor& lidar(std::size_t index) const {
    return index == 0 ? sensor : more_sensors.at(index - 1);
  }
};

}  // namespace lookout
