#pragma once

#include <Eigen/Core>
#include <optional>
#include <vector>

#include "lab/simulation/scene.hpp"
#include "lab/simulation/solid.hpp"
#include "lab/simulation/world.hpp"

namespace lookout {

bool IsClear(const Air& air);

// A plume at one instant. Extinction is the share of light that a metre takes, and its sum along a ray is
// the optical depth.
struct Billow {
  Plume plume;
  Eigen::Vector3f centre_m;
  Eigen::Vector3f radii_m;  // Of the ellipsoid that holds all of it.
  float core_extinction_per_m = 0;
  Eigen::Vector3f coarse_shift;  // Large and small eddies move different ways, so its shape keeps changing.
  Eigen::Vector3f fine_shift;

  [[nodiscard]] RaySpan Crossing(const Ray& ray) const;
  [[nodiscard]] float ExtinctionAt(const Eigen::Vector3f& place_m) const;

  // From -1 in a hollow to 1 on a bulge.
  [[nodiscard]] float BulgeAt(const Eigen::Vector3f& place_m) const;
};

// What is in the air, for the lidar and the camera alike.
class AirField {
 public:
  // `world` is that of `scene`, and is borrowed.
  AirField(const Scene& scene, const World& world);

  void PoseAt(double time_s);

  [[nodiscard]] const std::vector<Billow>& billows() const { return billows_; }
  [[nodiscard]] float haze_per_m() const { return haze_per_m_; }  // The extinction of fog, snow and rain.
  [[nodiscard]] float snow() const { return snow_; }
  [[nodiscard]] float rain() const { return rain_; }

 private:
  [[nodiscard]] std::optional<Eigen::Vector2f> PlaceOf(const Plume& plume, double time_s) const;

  Air air_;
  const World& world_;
  std::uint64_t seed_;
  std::vector<Billow> billows_;
  float haze_per_m_ = 0;
  float snow_ = 0;
  float rain_ = 0;
};

}  // namespace lookout
