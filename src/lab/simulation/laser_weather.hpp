#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "lab/simulation/air_field.hpp"
#include "lab/simulation/dice.hpp"
#include "lab/simulation/echo.hpp"

namespace lookout {

// What plumes, fog, snow and rain do to laser shots. docs/simulator.md sets its figures beside real ones.
class LaserWeather {
 public:
  LaserWeather(const Scene& scene, const World& world, float max_range_m, std::uint64_t noise_stream);

  // Call it before each shot.
  void PoseAt(double time_s);

  // Of the ground, from 0 to 1.
  [[nodiscard]] float wetness() const;

  // `clear` is what clear air gave for `ray`, which is in the scene's frame and meets its first solid, heard
  // or not, after `solid_m`.
  Shot Obscure(const Shot& clear, const Ray& ray, float solid_m, ReturnMode mode);

 private:
  // How far a pulse has come.
  struct Pulse {
    float range_m = 0;
    float depth = 0;  // Optical.
    Particles particles = Particles::kSmoke;
  };

  struct Passage {
    const Billow* billow = nullptr;
    RaySpan span;
  };

  [[nodiscard]] Pulse Advance(const Ray& ray, Pulse pulse, float until_m, float until_depth) const;
  Echo CloudEcho(const Ray& ray, float solid_m, Pulse& pulse);
  Echo FlakeEcho(float solid_m);
  Echo DropEcho(float solid_m);
  Echo SprayEcho(float front_m, float thickness, float solid_m);
  Echo Dim(Echo echo, float depth);

  AirField field_;
  Dice dice_;
  float max_range_m_;
  double posed_s_ = -std::numeric_limits<double>::infinity();
  std::vector<Passage> passages_;  // Of the present shot.
};

}  // namespace lookout
