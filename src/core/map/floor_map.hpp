#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/map/cell_grid.hpp"
#include "core/map/floor_walk.hpp"
#include "core/map/mark_store.hpp"

namespace lookout {

// Where the floor carries the vehicle, and where it steps or is silent. Each slice is judged alone, so an
// error of height or attitude makes no step. A step lies somewhere between two rings; as the vehicle moves,
// the floor on either side is seen to carry, and the cells that are left hold the edge.
class FloorMap {
 public:
  struct Fault {
    Eigen::Vector2i index;
    float pose_doubt_m = 0;  // As it stood when the fault was last found.
    int turns_on_trial = 0;  // It was vouched for, and goes unless the rays find a step again within these.
  };

  FloorMap(float step_m, CellGrid& cells, MarkStore& marks) : step_m_(step_m), cells_(cells), marks_(marks) {
    faults_.reserve(kMostFaults);
  }

  void Add(const RaySlice& slice, const FloorProfile& floor, float reach_m, bool keeps_levels);

  // Lays a fault to one cell.
  void Blame(const Eigen::Vector2i& index, FloorFault fault);

  // Somebody has seen that the floor carries there. That does not overrule a step in view.
  void Vouch(const Eigen::Vector2i& index);

  static void TakeAsSound(MapCell& cell) { cell.floor_doubt = std::min<std::int8_t>(cell.floor_doubt, -1); }

  // Once a turn: drops from the list what is disproved or left behind.
  void Tidy(const Eigen::Vector2f& vehicle_m, float pose_doubt_m);

  // Those whose `floor_doubt` is above zero hold.
  [[nodiscard]] std::span<const Fault> faults() const { return faults_; }
  [[nodiscard]] std::span<Fault> faults() { return faults_; }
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

  struct Unseen {
    float length_m;
    float rise_m;
    float longest_m = 0;  // Of the pieces on which no ray has landed.
  };

  [[nodiscard]] Stretch WithinReach(const RaySlice& slice, float from_m, float to_m) const {
    return {slice, from_m, std::min(to_m, reach_m_)};
  }
  void ClearSmoothGaps(const RaySlice& slice, const FloorProfile& floor);
  // `z_m` is where the floor would be under the lidar.
  void Clear(const Stretch& stretch, std::optional<float> z_m, float slope);
  void JudgeBlindCone(const Stretch& cone, const FloorProfile& floor);
  void NoteLandings(const RaySlice& slice, const FloorProfile& floor);
  void JudgeJump(const RaySlice& slice, const FloorProfile& floor, std::size_t from, std::size_t to);
  void ForEachIn(const Stretch& stretch, auto visit);
  Unseen UnseenOf(const Stretch& gap, float rise_m);
  bool HasFace(const Stretch& gap, float top_m);
  [[nodiscard]] bool IsOverlooked(const Eigen::Vector2i& index, bool needs_levels) const;
  [[nodiscard]] bool IsAtFoot(const RaySlice& slice, float range_m) const;
  void BlameLikeliest(const Stretch& stretch, FloorFault fault);

  float step_m_;
  CellGrid& cells_;
  MarkStore& marks_;
  std::vector<Fault> faults_;
  float reach_m_ = 0;
  bool keeps_levels_ = false;
  float pose_doubt_m_ = 0;
  std::uint8_t turn_ = 1;  // From 1 to 3.
};

}  // namespace lookout
