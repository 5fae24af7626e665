#include "lab/simulation/lidar_head.hpp"

#include <algorithm>
#include <cmath>

namespace lookout {
namespace {

constexpr std::uint64_t kDirtStream = std::uint64_t{1} << 59;

}  // namespace

Optics::Optics(const LiveScene& live, const Scene& scene, const Sensor& sensor, std::uint64_t noise_stream)
    : mounted_(live.vehicle, sensor.mount),
      caster_(live.world, scene, sensor, noise_stream),
      mode_(sensor.return_mode),
      dirt_(sensor.dirt),
      dice_(scene.seed, noise_stream ^ kDirtStream) {}

Shot Optics::Fire(const Ray& beam, double time_s, std::vector<TrueRay>& rays) {
  const Ray ray = mounted_.InScene(beam, time_s);
  Shot shot = caster_.Cast(ray, time_s, mode_);
  if (!dirt_.empty() && IsCovered(beam.direction, time_s))
    shot.strongest = shot.last = {.hit = kHitLostInAir};
  rays.push_back({ray, shot});
  return shot;
}

bool Optics::IsCovered(const Eigen::Vector3f& direction, double time_s) {
  return std::ranges::any_of(dirt_, [&](const WindowDirt& dirt) {
    if (time_s < dirt.appear_s || time_s >= dirt.vanish_s) return false;
    const float elevation_rad = std::asin(direction.z());
    return elevation_rad >= dirt.lowest_rad && elevation_rad <= dirt.highest_rad &&
           dirt.bearings.Holds(std::atan2(direction.y(), direction.x())) && dice_.Uniform() < dirt.opacity;
  });
}

}  // namespace lookout
