#pragma once

#include <vector>

#include "core/geometry/overlap.hpp"
#include "lab/proving/course.hpp"
#include "lab/proving/outlines.hpp"
#include "lab/simulation/lidar_head.hpp"

namespace lookout {

// Keeps, from the true rays, what any method could have known: it tells a forced stop from a false one.
class ProofLedger {
 public:
  // It borrows both. What is hidden around the start counts as vouched for.
  ProofLedger(const Course& course, const World& world);

  void Add(const SimulatedPacket& packet, const PlanarPose& vehicle);

  // Whether rays have shown that nothing is in the zone, which is in the scene's frame. They have not if some
  // of it was never crossed low down since the lidars were last blinded, or if something has left their sight
  // beside a part that they do not cross now.
  [[nodiscard]] bool Proves(Corners zone, double time_s);

  // Once that has gone, its place is unproven until a ray passes through it.
  void Occupy(const TrueOutline& outline, float time_s);
  void Vacate(const Eigen::AlignedBox2f& area_m, float margin_m);

  // Somebody has looked.
  void Vouch(const Eigen::Vector2f& place_m, double time_s);

 private:
  struct Left {
    float bottom_m;
    float top_m;
    float time_s;
  };
  struct Cell {
    Eigen::Vector2i place = Eigen::Vector2i::Constant(std::numeric_limits<int>::max());
    float ground_m = 0;
    float crossed_s = -1;
    std::optional<Left> left{};
  };

  Cell& CellAt(const Eigen::Vector2f& place_m);
  void Trace(const TrueRay& ray, float time_s);
  [[nodiscard]] float LastCrossedNear(const Eigen::Vector2f& place_m);
  [[nodiscard]] bool HidesSomethingNear(const Eigen::AlignedBox2f& area_m, double time_s) const;

  const Course& course_;
  const World& world_;
  std::vector<Cell> cells_;      // They roll with the vehicle.
  std::vector<double> heard_s_;  // By object.
  std::size_t ray_count_ = 0;
  std::size_t stride_ = 1;

  // Of the rays that point at the ground ahead, in this turn.
  double turn_end_s_ = 0;
  int low_rays_ = 0;
  int lost_rays_ = 0;
  float blinded_s_ = -1;
};

}  // namespace lookout
