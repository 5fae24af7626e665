#pragma once

#include <Eigen/Geometry>
#include <array>
#include <bitset>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "core/base/time.hpp"
#include "core/geometry/wedge.hpp"
#include "core/map/row_kernels.hpp"
#include "core/rays/beam_layout.hpp"

namespace lookout {

constexpr int kWedgesPerSlice = 2;
constexpr int kSliceCount = kWedgeCount / kWedgesPerSlice;
constexpr float kSliceRad = kFullTurn<float> / kSliceCount;
constexpr std::size_t kMaxRows = 96;

// `turn` is of length 1.
inline Eigen::Vector2f Turned(const Eigen::Vector2f& turn, const Eigen::Vector2f& way) {
  return {turn.x() * way.x() - turn.y() * way.y(), turn.y() * way.x() + turn.x() * way.y()};
}

// The nearest echo of all rays in one row of a slice.
struct ViewRay {
  static constexpr float kSilent = std::numeric_limits<float>::infinity();
  static constexpr float kAbsent = 0;  // The lidar has no such ray, or the vehicle's body stops it.

  float range_m = kAbsent;  // Seen from above.
  float slope = 0;

  [[nodiscard]] bool is_silent() const { return range_m == kSilent; }
  [[nodiscard]] bool has_echo() const { return range_m != kAbsent && !is_silent(); }
  [[nodiscard]] float z_m() const { return range_m * slope; }
};

// One pass of the beam over a narrow fan of bearings, in the map's frame.
struct RaySlice {
  Instant time = Instant::min();
  Eigen::Vector3f origin_m = Eigen::Vector3f::Zero();
  Eigen::Vector2f along = Eigen::Vector2f::UnitX();
  float sight_m = 0;        // Up to here, a ray without an echo has met nothing.
  std::span<ViewRay> rays;  // Upwards.

  [[nodiscard]] Eigen::Vector2f Place(float range_m) const { return origin_m.head<2>() + range_m * along; }
};

// What one lidar's rays did in its last few turns. Casting each ray through voxels would cost more than all
// the rest, so they are kept by direction, and only the places in doubt are tested against them.
class RayView {
 public:
  static constexpr int kKeptTurns = 4;

  RayView(const BeamLayout& beams, const Eigen::Matrix3f& mount_rotation);
  RayView(const RayView&) = delete;
  RayView& operator=(const RayView&) = delete;

  // Both are in the vehicle frame.
  void SetBody(std::span<const Eigen::AlignedBox3f> body, const Eigen::Vector3f& lidar_m);

  // Gathers a wedge's returns for the next slice. `tilt` has levelled them.
  void Gather(const Wedge& wedge, const Eigen::Matrix3f& tilt);
  void DropGathered();
  [[nodiscard]] bool has_gathered() const { return has_gathered_; }

  // Makes a slice of what was gathered. `heading` turns the vehicle's axes into the map's.
  RaySlice& Close(int index, const Eigen::Matrix3f& tilt, const Eigen::Vector2f& heading);

  // The returns of the slice just closed, by row and in the levelled frame, until more are gathered.
  [[nodiscard]] std::span<const Point> returns() const { return {returns_.data(), sines_.size()}; }
  // Likewise: whether no other ray ended with it.
  [[nodiscard]] bool is_single(std::size_t row) const { return is_single_[row]; }

  // The slice that went over a place so many passes ago, if one did, and its index.
  [[nodiscard]] std::optional<int> IndexOver(const Eigen::Vector2f& place_m, int passes_ago) const;
  [[nodiscard]] const RaySlice& At(int index, int passes_ago) const {
    const int slot = index & (kSliceCount - 1);
    return slices_[((passes_[slot] - passes_ago) & (kKeptTurns - 1)) * kSliceCount + slot];
  }

  // Whether a row without an echo is sure to have held a ray.
  [[nodiscard]] bool has_fixed_rows() const { return has_fixed_rows_; }

  static int IndexOf(const Eigen::Vector2f& way);

 private:
  static constexpr int kSineSteps = RowKeys::kSineSteps;

  void AimRows(const Eigen::Vector3f& axis, const Eigen::Vector2f& along, std::span<float> slopes) const;

  Eigen::Vector3f mount_axis_;
  bool has_fixed_rows_;
  std::vector<float> sines_;  // Of the rows' elevations on the sensor.
  std::array<std::uint8_t, kSineSteps + 1> row_by_sine_{};
  std::array<std::bitset<kMaxRows>, kSliceCount> blocked_{};

  bool has_gathered_ = false;
  std::array<float, kMaxRows> ranges_m_{};
  std::array<float, kMaxRows> next_ranges_m_{};  // Of the second nearest.
  std::array<Point, kMaxRows> returns_{};
  std::array<bool, kMaxRows> is_single_{};

  std::vector<ViewRay> rays_;
  std::vector<RaySlice> slices_;
  std::array<std::uint8_t, kSliceCount> passes_{};
  int newest_ = 0;
};

}  // namespace lookout
