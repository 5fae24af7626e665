#pragma once

#include <array>
#include <boost/container/static_vector.hpp>
#include <cstdint>
#include <optional>
#include <span>

#include "core/map/cell_grid.hpp"
#include "core/map/echo_habit.hpp"
#include "core/map/ray_view.hpp"

namespace lookout {

// No ramp for wheels is steeper.
constexpr float kSteepestRamp = 0.17F;

// The floor along one slice, and what each ray did with respect to it. Heights are relative to the lidar.
struct FloorProfile {
  enum class Fate : std::uint8_t {
    kAbsent,
    kFloor,  // It ended on the floor, or on something lower than a step.
    kSolid,  // It ended on something higher.
    kOpen,   // It gave no echo, and none was to be expected.
    kDark,   // It gave none where the floor does.
  };
  struct Sample {
    float range_m = 0;
    float z_m = 0;
  };

  boost::container::static_vector<Sample, kMaxRows + 1> samples;  // Outwards, from under the lidar.
  float first_slope = 0;                                          // Of the floor under the wheels.
  float last_slope = 0;                                           // Beyond the last sample.
  std::array<Fate, kMaxRows> fates{};
  std::array<float, kMaxRows> ends_m{};  // Where each ended, or would have met the floor.

  // The first place at which the floor is silent over a wide patch. Zero for none.
  float void_m = 0;

  [[nodiscard]] float HeightAt(float range_m) const;
};

// Follows one lidar's rays outwards over the floor, and learns at which angles that floor gives an echo.
class FloorWalk {
 public:
  FloorWalk(float step_m, const CellGrid& cells, bool has_fixed_rows = true)
      : step_m_(step_m), has_fixed_rows_(has_fixed_rows), cells_(&cells) {}

  // Slices come in the order of the sweep. The result lasts until the next call.
  const FloorProfile& Follow(int index, const RaySlice& slice, float lidar_height_m, float slope);

  // The vehicle is on a floor that was silent, so that is the kind to expect.
  void ForgetEchoes() { habits_ = {}; }

 private:
  static constexpr std::size_t kAngleCount = 16;

  // What the vehicle hides of one slice.
  struct Shade {
    std::uint8_t first_free_row = kMaxRows;
    Eigen::Vector2f since_m = Eigen::Vector2f::Zero();  // Where that row last had an echo.
  };

  std::size_t FirstFreeRow(int index, const RaySlice& slice);
  [[nodiscard]] FloorProfile::Fate FateOfEcho(const RaySlice& slice, std::span<const ViewRay> onward) const;
  [[nodiscard]] std::optional<FloorProfile::Fate> FateBySeenFloor(const ViewRay& ray, const RaySlice& slice,
                                                                  float gap_m) const;
  [[nodiscard]] bool StaysUp(std::span<const ViewRay> onward, float rise_m) const;
  void TakeAsFloor(const ViewRay& ray);
  void TakeSilence(std::size_t row, std::span<const ViewRay> onward);
  void TakeAsAnswer(const ViewRay& ray);
  static std::size_t AngleOf(const ViewRay& ray, float floor_slope);
  [[nodiscard]] float RiseOf(const ViewRay& ray) const;

  float step_m_;
  bool has_fixed_rows_;
  const CellGrid* cells_;
  FloorProfile profile_;
  std::array<EchoHabit, kAngleCount> habits_{};  // By how steeply a ray meets the floor.
  std::array<int, kMaxRows> silent_runs_{};      // By row: in how many slices in a row it had none.
  std::array<Shade, kSliceCount> shades_{};
  std::optional<ViewRay> lowest_solid_;  // Of the slice at hand, since its last floor.
};

}  // namespace lookout
