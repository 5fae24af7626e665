#pragma once

#include <span>
#include <vector>

#include "core/map/cell_grid.hpp"
#include "core/map/floor_walk.hpp"

namespace lookout {

// Where the floor carries the vehicle, and where it steps or is silent. Each slice is judged alone, so an
// error of height or attitude makes no step. A step lies somewhere between two rings; as the vehicle moves,
// the floor on either side is seen to carry, and the cells that are left hold the edge.
class Terrain {
 public:
  struct Fault {
    Eigen::Vector2i index;
    float pose_doubt_m = 0;  // As it stood when the fault was found.
  };

  Terrain(float step_m, CellGrid& cells) : step_m_(step_m), cells_(cells) { faults_.reserve(kMostFaults); }

  void Add(const RaySlice& slice, const FloorProfile& floor, float reach_m, float pose_doubt_m);

  // Lays a fault to one cell.
  void Blame(const Eigen::Vector2i& index, FloorFault fault, float pose_doubt_m);

  static void TakeAsSound(MapCell& cell) { cell.floor_doubt = kSurelySound; }

  // Once a turn: drops from the list what is disproved or left behind.
  void Tidy(const Eigen::Vector2f& vehicle_m, float reach_m);

  // Those whose `floor_doubt` is above zero hold.
  [[nodiscard]] std::span<const Fault> faults() const { return faults_; }
  [[nodiscard]] bool is_full() const { return faults_.size() == kMostFaults; }

 private:
  static constexpr std::size_t kMostFaults = 1 << 16;
  static constexpr std::int8_t kSurelySound = -3;
  static constexpr std::int8_t kSurelyFaulty = 3;

  struct Stretch {
    const RaySlice& slice;
    float from_m;
    float to_m;
  };

  void Clear(const Stretch& stretch);
  void JudgeBlindCone(const Stretch& cone, const FloorProfile& floor, float pose_doubt_m);
  void ForEachIn(const Stretch& stretch, auto visit);
  FloorFault KindOf(const Stretch& gap, float jump_m, float reach_m);
  [[nodiscard]] bool IsAtFoot(const RaySlice& slice, float range_m) const;
  void BlameLikeliest(const Stretch& stretch, FloorFault fault, float pose_doubt_m);

  float step_m_;
  CellGrid& cells_;
  std::vector<Fault> faults_;
  bool doubts_cone_ = false;
  std::uint8_t turn_ = 1;  // From 1 to 15.
};

}  // namespace lookout
