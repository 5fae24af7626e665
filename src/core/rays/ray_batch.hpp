#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/time.hpp"
#include "core/geometry/point.hpp"
#include "core/rays/beam_layout.hpp"

namespace lookout {

// Where one ray pointed, and when. Moved as one 16-byte word.
struct Aim {
  float x = 0;
  float y = 0;
  float z = 0;
  float before_s = 0;  // The batch's time.

  // False where the sensor does not say, and for a slot that stands for no ray, such as an unused second
  // echo.
  [[nodiscard]] bool is_known() const { return x != 0 || y != 0 || z != 0; }
};

// One ray in the sensor's frame.
struct TimedRay {
  Eigen::Vector3f origin_m;
  Eigen::Vector3f direction;  // Of length 1.
  Instant time;
  std::optional<float> range_m;  // None without an echo.
};

// The rays of one packet, of any maker, in the sensor's frame. The arrays are equally long, and laid out for
// vector loads.
struct RayBatch {
  // Where the head of a spinning lidar pointed: clockwise from x, within [0, 2 pi).
  struct Azimuths {
    float first_rad = 0;
    float last_rad = 0;
  };

  std::vector<Point> points;  // NaN without an echo, and for the second of two equal echoes.
  std::vector<Aim> aims;
  std::vector<std::uint8_t> rings;  // Which laser: 0 is the lowest.

  std::uint64_t number = 0;       // Counts the stream's data packets from 0.
  std::uint64_t first_index = 0;  // Counts its slots.

  // Turns count from 0. A lidar that does not spin has its stream cut into turns by time.
  std::uint32_t first_turn = 0;
  std::uint32_t turn = 0;      // Of the last slot.
  std::size_t turn_start = 0;  // The slots before this one belong to `first_turn`.
  Duration turn_period{};      // As measured lately.
  Azimuths azimuths;

  Instant time;  // Of the last firing, on the host's clock. It never runs backwards.
  Instant arrival;
  std::optional<Duration> stamp;  // On the sensor's own clock, which may step. None if it sends no stamps.

  [[nodiscard]] std::size_t size() const { return points.size(); }

  void Resize(std::size_t slots) {
    points.resize(slots);
    aims.resize(slots);
    rings.resize(slots);
  }

  [[nodiscard]] std::uint32_t TurnOf(std::size_t slot) const { return slot < turn_start ? first_turn : turn; }

  // None unless its aim is known.
  [[nodiscard]] std::optional<TimedRay> RayAt(std::size_t slot, const BeamLayout& beams) const {
    const Aim& aim = aims[slot];
    if (!aim.is_known()) return std::nullopt;
    TimedRay ray{.origin_m = {0, 0, beams.OriginHeight(rings[slot])},
                 .direction = {aim.x, aim.y, aim.z},
                 .time = time - FromSeconds(aim.before_s),
                 .range_m = {}};
    if (const Point& end = points[slot]; IsReturn(end))
      ray.range_m = (Eigen::Vector3f(end.x_m, end.y_m, end.z_m) - ray.origin_m).dot(ray.direction);
    return ray;
  }
};

}  // namespace lookout
