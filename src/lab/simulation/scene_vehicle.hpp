#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "core/geometry/arc.hpp"
#include "core/geometry/pose.hpp"
#include "core/rays/lidar_decoder.hpp"
#include "lab/simulation/scene_motion.hpp"

namespace lookout {

// The vehicle's own odometry. Each error is one standard deviation, and is drawn once from the seed.
struct SceneWheels {
  double rate_hz = 50;
  double speed_error = 0.01;  // As a share.
  double turn_error = 0.03;
  double slips_per_minute = 0;  // For up to two seconds a wheel spins or skids.
};

// Likewise.
struct SceneImu {
  double rate_hz = 200;  // A lidar's own keeps to its maker's rate.
  float rate_bias_radps = Radians(0.3F);
  float acceleration_bias_mps2 = 0.1F;
};

// What carries the sensors. Its origin is on the ground, and it tilts with the ground.
struct Carrier {
  Motion motion{};
  float pitch_amplitude_rad = 0;  // It nods by this much either way, as on soft springs.
  float pitch_period_s = 1;
  float roll_amplitude_rad = 0;
  float roll_period_s = 1;
  std::optional<SceneWheels> wheels{};
  std::optional<SceneImu> imu{};  // At its origin.
};

// A patch on a lidar's window, by the directions that it covers in the sensor's frame.
struct WindowDirt {
  Arc bearings{0, kFullTurn<float>};  // Counter-clockwise from x.
  float lowest_rad = Radians(-90.0F);
  float highest_rad = Radians(90.0F);
  float opacity = 1;  // The share of echoes that it takes.
  double appear_s = 0;
  double vanish_s = std::numeric_limits<double>::infinity();
};

struct Sensor {
  std::string model = "vlp-16";
  Mount mount{.position_m = {0, 0, 1}};
  double turn_rate_hz = 10;
  float range_noise_m = 0.01F;  // One standard deviation.
  float dropout = 0.005F;       // The share of echoes that are lost at random.
  float max_range_m = 100;
  ReturnMode return_mode = ReturnMode::kStrongest;
  std::vector<WindowDirt> dirt{};
};

}  // namespace lookout
