#pragma once

#include <string>

#include "core/geometry/pose.hpp"
#include "lab/simulation/scene_motion.hpp"
#include "sensors/velodyne/packet_format.hpp"

namespace lookout {

// What carries the sensor. Its origin is on the ground, and it tilts with the ground.
struct Carrier {
  Motion motion{};
  float pitch_amplitude_rad = 0;  // It nods by this much either way, as on soft springs.
  float pitch_period_s = 1;
  float roll_amplitude_rad = 0;
  float roll_period_s = 1;
};

struct Sensor {
  std::string model = "vlp-16";
  Mount mount{.position_m = {0, 0, 1}};
  double turn_rate_hz = 10;
  float range_noise_m = 0.01F;  // One standard deviation.
  float dropout = 0.005F;       // The share of echoes that are lost at random.
  float max_range_m = 100;
  ReturnMode return_mode = ReturnMode::kStrongest;
};

}  // namespace lookout
