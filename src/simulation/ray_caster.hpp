#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "simulation/bearing_index.hpp"
#include "simulation/body.hpp"
#include "simulation/dice.hpp"
#include "simulation/scene.hpp"
#include "simulation/solid.hpp"
#include "simulation/world.hpp"

namespace lookout {

struct Echo {
  ObjectId hit = kHitNothing;
  float range_m = 0;
  float reflectivity = 0;   // As measured: 1 is matt white, face on.
  bool is_partial = false;  // Some of the beam went on, as through leaves or glass.
};

// Fires single laser shots into a scene. It is quickest when their times come in order.
class RayCaster {
 public:
  // Casters of one scene differ in their noise if they differ in `noise_stream`.
  RayCaster(const Scene& scene, std::uint64_t noise_stream);

  // `beam` is in the sensor's frame, with a direction of length 1.
  Echo Cast(const Ray& beam, double time_s) { return Trace(beam, time_s, false); }

  // The last echo of the shot for which `Cast` gave `first`. Mostly they are one.
  Echo CastLast(const Ray& beam, double time_s, const Echo& first);

  [[nodiscard]] const World& world() const { return world_; }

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

  struct Hit {
    float range_m = 0;
    ObjectId id = kHitNothing;
    const Solid* solid = nullptr;  // Null for the ground's plane.
    bool opaque_only = false;
    Ray ray;  // In the solid's frame.
  };

  void Pose(Target& target, double time_s) const;
  [[nodiscard]] Envelope EnvelopeOf(std::uint32_t item, double time_s) const;
  void Reindex(const Eigen::Vector3f& viewpoint_m, double time_s);
  void Strike(Target& target, const Ray& ray, double time_s, Hit& nearest);
  Echo Trace(const Ray& beam, double time_s, bool opaque_only);
  Echo Measure(const Hit& hit);

  World world_;
  Sensor sensor_;
  Dice dice_;
  Eigen::Vector3f ground_normal_;
  float highest_relief_m_ = 0;
  std::vector<Target> targets_;

  SensorPose sensor_pose_{};
  double sensor_posed_s_ = kNever;

  std::vector<Envelope> envelopes_;
  BearingIndex index_;
  Eigen::Vector3f indexed_from_m_ = Eigen::Vector3f::Zero();
  double indexed_s_ = kNever;
};

}  // namespace lookout
