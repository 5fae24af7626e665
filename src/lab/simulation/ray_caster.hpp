#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "lab/simulation/bearing_index.hpp"
#include "lab/simulation/block_caster.hpp"
#include "lab/simulation/body.hpp"
#include "lab/simulation/dice.hpp"
#include "lab/simulation/echo.hpp"
#include "lab/simulation/laser_weather.hpp"
#include "lab/simulation/scene.hpp"
#include "lab/simulation/solid.hpp"
#include "lab/simulation/terrain_caster.hpp"
#include "lab/simulation/world.hpp"

namespace lookout {

// What a line of sight ends on.
struct Sighted {
  ObjectId hit = kHitNothing;
  Ray ray;  // In the scene's frame.
  float range_m = 0;
  Eigen::Vector3f place_m = Eigen::Vector3f::Zero();  // In the frame of what was hit, as is the normal.
  Eigen::Vector3f normal = Eigen::Vector3f::UnitZ();
  float facing = 1;  // The cosine of the angle of incidence.
  Material material{};
};

// Fires single laser shots, or lines of sight, into a scene. It is quickest when their times come in order.
class RayCaster {
 public:
  // Casters of one scene differ in their noise if they differ in `noise_stream`.
  // `world` is that of `scene`, and is borrowed. Objects that it gains or changes later are noticed.
  RayCaster(const World& world, const Scene& scene, const Sensor& sensor, std::uint64_t noise_stream);

  // `ray` is in the scene's frame, with a direction of length 1.
  Shot Cast(const Ray& ray, double time_s, ReturnMode mode);

  // Ignores the air, and has no noise: gaps between leaves stay where they are.
  Sighted Look(const Ray& ray, double time_s);

 private:
  static constexpr double kNever = -std::numeric_limits<double>::infinity();

  // An actor or a patch of ground, as last posed. Only what a ray comes near is posed.
  struct Target {
    ObjectId id = kHitGround;
    bool is_still = true;
    double posed_s = kNever;
    Stance stance;
    Body body;
  };

  enum class Probe : std::uint8_t { kLaser, kLaserPastLeavesAndGlass, kSight };

  struct Hit {
    float range_m = 0;
    ObjectId id = kHitNothing;
    const Solid* solid = nullptr;  // Null for the ground, whose hit is `ground_`.
    Probe probe = Probe::kLaser;
    float facing = -1;  // The cosine of the angle of incidence, or negative if yet to be found.
  };

  // The nearest halo that the present ray crossed.
  struct Glow {
    float range_m = std::numeric_limits<float>::infinity();
    ObjectId id = kHitNothing;
  };

  // Items of the index from here up are slabs, and those below are objects.
  static constexpr std::uint32_t kFirstSlab = 1U << 30;

  Target& TargetOf(std::uint32_t item) {
    return item < kFirstSlab ? objects_[item] : slabs_[item - kFirstSlab];
  }
  void TakeEdits();
  void Pose(Target& target, double time_s) const;
  [[nodiscard]] Envelope EnvelopeOf(const Target& target, std::uint32_t item, double time_s) const;
  void Reindex(const Eigen::Vector3f& viewpoint_m, double time_s);
  float FreePaths(const Eigen::Vector3f& entry_m, Probe probe);
  bool Passes(const Solid& solid, const Ray& ray, float range_m, Probe probe);
  void StrikeGround(const Ray& ray, Hit& nearest);
  void StrikeHalos(const Target& target, const Ray& local, const Hit& nearest);
  void Strike(Target& target, const Ray& ray, double time_s, Hit& nearest);
  Hit Nearest(const Ray& ray, double time_s, Probe probe);
  Echo LastEcho(const Ray& ray, double time_s, const Echo& first);
  Echo Measure(const Hit& hit);
  Echo Bloom(const Hit& hit, const Echo& otherwise);

  const World& world_;
  Sensor sensor_;
  Dice dice_;
  std::optional<LaserWeather> weather_;
  Eigen::Vector3f ground_normal_;
  float lowest_relief_m_ = 0;
  float highest_relief_m_ = 0;
  // Raised paving on a plane is quickest cast as slabs. Any other ground has a caster of its own.
  std::vector<Target> slabs_;
  std::optional<TerrainCaster> terrain_;
  BlockCaster blocks_;
  std::vector<Target> objects_;
  std::size_t edits_taken_ = 0;
  std::vector<ObjectId> remaining_;  // The objects that had not vanished when the index was made.
  GroundHit ground_;
  Ray struck_ray_;  // The present ray in the frame of the solid that it hit.
  Glow glow_;

  std::vector<Envelope> envelopes_;
  BearingIndex index_;
  Eigen::Vector3f indexed_from_m_ = Eigen::Vector3f::Zero();
  double indexed_s_ = kNever;
};

}  // namespace lookout
