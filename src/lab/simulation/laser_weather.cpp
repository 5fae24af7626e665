#include "lab/simulation/laser_weather.hpp"

#include <algorithm>
#include <cmath>

#include "lab/simulation/lattice_noise.hpp"

namespace lookout {
namespace {

// So that the solids' own noise is what it would be in clear air.
constexpr std::uint64_t kWeatherStream = std::uint64_t{1} << 62;

constexpr double kAirPoseLifeS = 1e-3;
constexpr float kMarchStepM = 0.2F;
constexpr float kOpaqueDepth = 4;  // Even a retroreflector is lost behind it.

constexpr float kFrontDepth = 0.2F;  // A cloud is ranged where this much of it lies before.
constexpr float kPulseLengthM = 1;
constexpr float kNearestCloudEchoM = 0.5F;
constexpr float kWeakEchoJitterM = 0.033F;
constexpr float kIntensityStep = 0.01F;  // As a reflectivity.

float EchoPower(const Echo& echo) {
  return echo.is_heard() ? echo.reflectivity / (echo.range_m * echo.range_m) : -1;
}

Echo Stronger(const Echo& a, const Echo& b) { return EchoPower(b) > EchoPower(a) ? b : a; }

// Adds an echo from the air in front of those of solids.
Shot WithAirborne(const Shot& solids, const Echo& airborne, ReturnMode mode) {
  const Echo strongest = Stronger(solids.strongest, airborne);
  if (solids.last.range_m < airborne.range_m + kEchoesApartM) return {strongest, strongest};
  const bool has_one_solid = solids.strongest.range_m == solids.last.range_m;
  return {mode == ReturnMode::kDual && has_one_solid ? airborne : strongest, solids.last};
}

}  // namespace

LaserWeather::LaserWeather(const Scene& scene, const World& world, float max_range_m,
                           std::uint64_t noise_stream)
    : field_(scene, world), dice_(scene.seed, noise_stream ^ kWeatherStream), max_range_m_(max_range_m) {}

void LaserWeather::PoseAt(double time_s) {
  if (std::abs(time_s - posed_s_) <= kAirPoseLifeS) return;
  field_.PoseAt(time_s);
  posed_s_ = time_s;
}

float LaserWeather::wetness() const {
  constexpr float kSoakingRain = 0.01F;
  return std::min(field_.rain() / kSoakingRain, 1.F);
}

LaserWeather::Pulse LaserWeather::Advance(const Ray& ray, Pulse pulse, float until_m,
                                          float until_depth) const {
  while (pulse.range_m < until_m && pulse.depth < until_depth) {
    // In short steps through a plume, and in one from there to the next.
    float end_m = until_m;
    for (const auto& [billow, span] : passages_) {
      if (span.leave <= pulse.range_m) continue;
      end_m = std::min(end_m, span.enter > pulse.range_m ? span.enter : pulse.range_m + kMarchStepM);
    }
    const float middle_m = (pulse.range_m + end_m) / 2;
    float extinction_per_m = field_.haze_per_m();
    for (const auto& [billow, span] : passages_) {
      if (middle_m < span.enter || middle_m > span.leave) continue;
      const float own =
          billow->plume.laser_share * billow->ExtinctionAt(ray.origin + ray.direction * middle_m);
      if (own > extinction_per_m) pulse.particles = billow->plume.particles;
      extinction_per_m += own;
    }
    const float depth = pulse.depth + extinction_per_m * (end_m - pulse.range_m);
    pulse.range_m = depth > until_depth ? end_m - (depth - until_depth) / extinction_per_m : end_m;
    pulse.depth = std::min(depth, until_depth);
  }
  return pulse;
}

Echo LaserWeather::CloudEcho(const Ray& ray, float solid_m, Pulse& pulse) {
  const Pulse front = Advance(ray, pulse, solid_m, kFrontDepth);
  pulse = Advance(ray, front, std::min(solid_m, front.range_m + kPulseLengthM), kOpaqueDepth);
  if (front.depth < kFrontDepth) return {};

  // The echo is what one pulse length of the cloud scatters back, which differs from wisp to wisp. A cloud
  // that is thin for its range gives none, and real ones show holes where they are thickest too.
  constexpr float kThickestHeard = 2;
  constexpr float kWispM = 0.7F;
  const Eigen::Vector3f risen(0, 0, static_cast<float>(std::fmod(2 * posed_s_, kNoisePeriod)));
  const float wisp = SmoothNoise((ray.origin + ray.direction * front.range_m) / kWispM - risen);
  const float thickness = (pulse.depth - front.depth) * std::exp(1.5F * wisp + 0.08F * dice_.Normal());
  if (front.particles == Particles::kSpray) return SprayEcho(front.range_m, thickness, solid_m);
  if (thickness < 0.55F + 0.025F * front.range_m || thickness > kThickestHeard) return {};

  float range_m = front.range_m + kWeakEchoJitterM * dice_.Normal();
  float intensity = 1;
  if (front.particles == Particles::kDust) {
    range_m += std::min(0.25F * std::abs(dice_.Normal()), solid_m - range_m);  // Grains are ranged deeper in.
    intensity = std::min(7.F, std::floor(-1.4F * std::log(1 - dice_.Uniform())));
  } else if (dice_.Uniform() < 0.03F) {
    intensity = 2;
  }
  if (range_m < kNearestCloudEchoM) return {};
  if (range_m < 1) intensity += 20 * (1 - range_m) * std::exp(0.3F * dice_.Normal());
  return {.hit = kHitAirborne, .range_m = range_m, .reflectivity = kIntensityStep * intensity};
}

Echo LaserWeather::FlakeEcho(float solid_m) {
  if (dice_.Uniform() >= field_.snow()) return {};
  const float range_m = 7.2F * std::exp(0.3F * dice_.Normal());
  if (range_m > solid_m) return {};
  const float intensity = dice_.Uniform() < 0.02F ? 1 : 0.3F;
  return {.hit = kHitAirborne, .range_m = range_m, .reflectivity = kIntensityStep * intensity};
}

Echo LaserWeather::DropEcho(float solid_m) {
  if (field_.rain() == 0 || dice_.Uniform() >= field_.rain()) return {};
  // A drop sends back less than a flake, so it is heard only nearer.
  const float range_m = 2.5F * std::exp(0.4F * dice_.Normal());
  if (range_m > solid_m) return {};
  return {.hit = kHitAirborne, .range_m = range_m, .reflectivity = kIntensityStep * dice_.Uniform(0.2F, 1)};
}

// Spray is drops rather than a cloud: its echoes are scattered, and lie at any depth.
Echo LaserWeather::SprayEcho(float front_m, float thickness, float solid_m) {
  constexpr float kMostHeard = 0.6F;
  constexpr float kMeanDepthM = 0.4F;
  if (dice_.Uniform() >= std::min(thickness, kMostHeard)) return {};
  const float range_m = front_m + std::min(-kMeanDepthM * std::log(1 - dice_.Uniform()), kPulseLengthM);
  if (range_m < kNearestCloudEchoM || range_m > solid_m) return {};
  return {.hit = kHitAirborne, .range_m = range_m, .reflectivity = kIntensityStep * dice_.Uniform(0.3F, 2)};
}

Echo LaserWeather::Dim(Echo echo, float depth) {
  if (!echo.is_heard() || depth == 0) return echo;
  const float kept = std::exp(-2 * depth);
  echo.reflectivity *= kept;
  // The cloud's own glow raises the floor under the echo.
  const float glow = kIntensityStep * (1 - kept);
  if (echo.reflectivity < FaintestEcho(echo.range_m, max_range_m_) + glow) return {.hit = kHitLostInAir};
  echo.range_m += kWeakEchoJitterM * std::sqrt(glow / echo.reflectivity) * dice_.Normal();
  return echo;
}

Shot LaserWeather::Obscure(const Shot& clear, const Ray& ray, float solid_m, ReturnMode mode) {
  passages_.clear();
  for (const Billow& billow : field_.billows()) {
    if (const RaySpan span = billow.Crossing(ray); !span.is_empty()) passages_.push_back({&billow, span});
  }
  if (passages_.empty() && field_.haze_per_m() == 0) return clear;

  Pulse pulse;
  Echo airborne = CloudEcho(ray, solid_m, pulse);
  if (!airborne.is_heard()) {
    airborne = FlakeEcho(std::min(solid_m, pulse.range_m));
    constexpr float kFlakesThatBlock = 0.15F;
    if (airborne.is_heard() && dice_.Uniform() < kFlakesThatBlock) return {airborne, airborne};
  }
  if (!airborne.is_heard()) airborne = DropEcho(std::min(solid_m, pulse.range_m));

  pulse = Advance(ray, pulse, clear.strongest.range_m, kOpaqueDepth);
  const Echo first = Dim(clear.strongest, pulse.depth);
  Shot solids{first, first};
  if (clear.last.range_m > clear.strongest.range_m) {
    const Echo last = Dim(clear.last, Advance(ray, pulse, clear.last.range_m, kOpaqueDepth).depth);
    if (last.is_heard()) solids = {first.is_heard() ? first : last, last};
  }
  return airborne.is_heard() ? WithAirborne(solids, airborne, mode) : solids;
}

}  // namespace lookout
