#include "lab/training/sensor_artefacts.hpp"

#include <Eigen/Core>
#include <utility>
#include <vector>

#include "core/geometry/angles.hpp"

namespace lookout {

void AddSensorArtefacts(std::span<Point> turn, std::size_t rings, SceneDice& dice) {
  constexpr float kPulseLengthM = 1;  // Echoes further apart than this are told apart.
  struct Laser {
    float range_bias_m;
    float azimuth_bias_rad;
    float last_range_m;
  };
  const float range_spread_m = dice.Uniform(0, 0.045F);
  const float azimuth_spread_rad = Radians(dice.Uniform(0, 0.08F));
  const float mixing = dice.Uniform(0, 0.4F);
  std::vector<Laser> lasers(rings);
  for (Laser& laser : lasers) laser = {range_spread_m * dice.Normal(), azimuth_spread_rad * dice.Normal(), 0};

  for (std::size_t column = 0; column < turn.size(); column += rings) {
    for (std::size_t ring = 0; ring < rings; ++ring) {
      Point& point = turn[column + ring];
      if (!IsReturn(point)) continue;
      Laser& laser = lasers[ring];
      const float range_m = Eigen::Vector3f(point.x_m, point.y_m, point.z_m).norm();
      const float step_m = std::exchange(laser.last_range_m, range_m) - range_m;
      const bool is_mixed = std::abs(step_m) < kPulseLengthM && dice.Chance(mixing);
      const float scale = 1 + (laser.range_bias_m + (is_mixed ? step_m * dice.Uniform() : 0)) / range_m;
      point = {scale * (point.x_m - laser.azimuth_bias_rad * point.y_m),
               scale * (point.y_m + laser.azimuth_bias_rad * point.x_m), scale * point.z_m, point.intensity};
    }
  }
}

}  // namespace lookout
