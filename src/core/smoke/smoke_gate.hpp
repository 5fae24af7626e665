#pragma once

#include <Eigen/Core>
#include <bitset>
#include <cstdint>
#include <span>
#include <vector>

#include "core/rays/beam_layout.hpp"
#include "core/smoke/haze_map.hpp"
#include "core/smoke/solid_map.hpp"
#include "core/smoke/surface_meter.hpp"
#include "core/smoke/visibility_meter.hpp"

namespace lookout {

// Takes the returns of smoke, dust, fog and snow out of a scan, wedge by wedge. A return is airborne only if
// it is weak, lies on no surface, touches no solid, and has an obscurant's other returns around it. Each
// wedge goes through four steps, each as soon as the wedges ahead allow:
//
//   survey  sorts its returns into bright and weak, and measures the weak ones' jitter
//   weigh   finds the weak ones that lie on a surface
//   seed    counts those that nothing solid explains, for the wedges around it now and in the next turn
//   sift    removes the airborne ones
class SmokeGate {
 public:
  // So many wedges after the one that is sifted must be complete.
  static constexpr int kLookAhead = SurfaceMeter::kPooledWedges + 1;

  // `wedges` are a turn's, by slot, and must outlive it.
  SmokeGate(const BeamLayout& beams, std::span<Wedge> wedges, std::size_t wedge_capacity);

  // The floor's plane: its depth under the sensor, and its rise for each metre along x and y.
  void SetFloor(float sensor_height_m, const Eigen::Vector2f& gradient);

  // Where a camera sees smoke, by the wedges' slots, less proof is asked of the lidar.
  void SetVeiled(const std::bitset<kWedgeCount>& veiled) { veiled_ = veiled; }

  // The wedges from `first` on follow on nothing.
  void Restart(WedgeNumber first);

  // The wedges before `end` are complete.
  void Advance(WedgeNumber end);

  // No more will come after those before `end`. The ones that the beam did not reach say nothing of
  // visibility.
  void Finish(WedgeNumber end);

  // In place of the three above: the turn from `first` is complete, and closes in a circle.
  void TakeWholeTurn(WedgeNumber first);

  // Removes a wedge's airborne points, and returns the indices that it held for them. Wedges come in turn.
  std::span<const std::uint64_t> Sift(WedgeNumber number);

  [[nodiscard]] const Visibility& VisibilityAt(int wedge_slot) const { return visibility_.At(wedge_slot); }

 private:
  struct Surveyed {
    std::vector<WeakReturn> weak;
    FloorLine floor;
    WedgeSurvey survey;
  };

  void WeighPooled(WedgeNumber number);
  void Survey(WedgeNumber number);
  void ListWeak(WedgeNumber number, Surveyed& surveyed);
  void Weigh(WedgeNumber number);
  void Seed(SectorNumber sector);
  [[nodiscard]] float HazeWeight(WedgeNumber number, const WeakReturn& weak) const;
  [[nodiscard]] bool IsAirborne(WedgeNumber number, const WeakReturn& weak) const;
  Surveyed& At(WedgeNumber number) { return surveyed_[WedgeSlot(number)]; }

  std::span<Wedge> wedges_;
  float sensor_height_m_ = 0;
  Eigen::Vector2f floor_gradient_ = Eigen::Vector2f::Zero();
  std::bitset<kWedgeCount> veiled_;

  std::vector<Surveyed> surveyed_;
  SurfaceMeter surfaces_;
  SolidMap solids_;
  HazeMap haze_;
  std::bitset<kSectorCount> in_sheet_;
  HazeMap::Surroundings surroundings_;  // Of the sector being sifted.
  VisibilityMeter visibility_;

  WedgeNumber first_ = 0;
  WedgeNumber unsurveyed_ = 0;
  WedgeNumber unjudged_ = 0;  // Visibility is judged in the sectors after this one's, up to the next.
  WedgeNumber unswept_ = 0;
  std::uint64_t bright_count_ = 0;

  SortedReturns sorted_;
  std::vector<WeakReturn> unsorted_;
  std::vector<std::uint8_t> is_airborne_;
  std::vector<std::uint64_t> airborne_indices_;
};

}  // namespace lookout
