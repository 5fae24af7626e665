#pragma once

#include <Eigen/Geometry>
#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/base/time.hpp"

namespace lookout {

// Milliseconds that wrap, so that only their differences count.
struct Stamp {
  // Older ones are moved up to this age now and then, so that none wraps.
  static constexpr Duration kOldest = std::chrono::hours(24);

  std::uint32_t ms = 0;

  Stamp() = default;
  explicit Stamp(Instant time) : ms(time.time_since_epoch() / std::chrono::milliseconds(1)) {}

  std::int32_t operator-(Stamp other) const { return static_cast<std::int32_t>(ms - other.ms); }
};

// What kept the lowest ray from passing over a place at the last look.
enum class Cover : std::uint8_t { kUnswept, kOpen, kShadow, kVeil };

enum class FloorFault : std::uint8_t {
  kNone,
  // The levels on its two sides differ, by a step or a ramp. It holds only while they are seen to.
  kUnclear,
  kOutOfSight,  // It fell away under the lowest rings.
  kSilent,
  kStepUp,
  kStepDown,
};

// What is known of one upright column of the world.
struct MapCell {
  static constexpr std::uint8_t kAnyHeightCm = 255;
  static constexpr float kLevelM = 0.02F;
  static constexpr std::int8_t kSeenPlane = -2;

  Stamp looked;
  Stamp proof_lapses;
  std::uint16_t first_mark = 0;           // 0 for none.
  std::uint8_t hidden_cm = kAnyHeightCm;  // Whatever stands here is lower, unless it is marked.
  std::uint8_t lowest_cm = kAnyHeightCm;  // Of the rays that passed over it at the last look.
  std::uint8_t floor_level = 0;           // At which the floor was seen, in steps that wrap. 0 if it was not.
  std::uint8_t hiders = 0;                // A bit for each hidden thing that may be here.
  std::int8_t floor_doubt = 0;            // Below zero the floor was seen to carry, and above it not to.
  FloorFault fault : 3 = FloorFault::kNone;  // The last that was laid to it.
  bool is_listed : 1 = false;                // Among the faults.
  std::uint8_t blamed_turn : 2 = 0;
  Cover cover : 2 = Cover::kUnswept;

  // Its level is that of a plane through several rings. One ring alone may have landed on a pallet.
  [[nodiscard]] bool has_sure_level() const { return floor_doubt <= kSeenPlane && floor_level != 0; }

  static std::uint8_t LevelOf(float z_m) {
    constexpr float kAboveZero = 0x1p16F + 0.5F;  // So that the cast rounds to the nearest.
    const float level = z_m / kLevelM + kAboveZero;
    return std::max<std::uint8_t>(static_cast<std::int64_t>(level), 1);
  }
  [[nodiscard]] float LevelOver(const MapCell& other) const {
    return kLevelM * static_cast<float>(static_cast<std::int8_t>(floor_level - other.floor_level));
  }
  // For heights within two metres of the floor.
  [[nodiscard]] float OverFloor(float z_m) const {
    return kLevelM * static_cast<float>(static_cast<std::int8_t>(LevelOf(z_m) - floor_level));
  }
};

// A square of cells that rolls along with the vehicle, and keeps to the axes of the map's frame.
class CellGrid {
 public:
  static constexpr int kSide = 512;

  explicit CellGrid(float cell_m)
      : cell_m_(cell_m), per_m_(1 / cell_m), cells_(std::size_t{kStride} * kSide) {}

  // The cells that come in are blank.
  void CentreOn(const Eigen::Vector2f& place_m) {
    const Eigen::Vector2i centre = IndexOf(place_m);
    if (centre == centre_) return;
    const Eigen::Vector2i from = centre_.cwiseMin(centre).array() + kSide / 2;
    const Eigen::Vector2i count = (centre - centre_).cwiseAbs().cwiseMin(kSide);
    for (int i = 0; i < kSide; ++i) {
      for (int x = 0; x < count.x(); ++x) (*this)[{from.x() + x, i}] = MapCell();
      for (int y = 0; y < count.y(); ++y) (*this)[{i, from.y() + y}] = MapCell();
    }
    centre_ = centre;
  }

  [[nodiscard]] float cell_m() const { return cell_m_; }

  [[nodiscard]] Eigen::Vector2i IndexOf(const Eigen::Vector2f& place_m) const {
    const auto down = [](float value) { return static_cast<int>(value) - static_cast<int>(value < 0); };
    return {down(place_m.x() * per_m_), down(place_m.y() * per_m_)};
  }
  [[nodiscard]] Eigen::Vector2f MiddleOf(const Eigen::Vector2i& index) const {
    return (index.cast<float>().array() + 0.5F) * cell_m_;
  }

  MapCell& operator[](const Eigen::Vector2i& index) { return cells_[Offset(index)]; }
  const MapCell& operator[](const Eigen::Vector2i& index) const { return cells_[Offset(index)]; }
  MapCell& At(const Eigen::Vector2f& place_m) { return (*this)[IndexOf(place_m)]; }
  [[nodiscard]] const MapCell& At(const Eigen::Vector2f& place_m) const { return (*this)[IndexOf(place_m)]; }

  // Far out, the slices miss cells. One that was not looked at since then takes after its freshest neighbour.
  [[nodiscard]] const MapCell& LastLookAt(const Eigen::Vector2i& index, Stamp then) const {
    const auto lateness_ms = [&](const MapCell& cell) {
      return cell.cover == Cover::kUnswept ? INT32_MIN : cell.looked - then;
    };
    const MapCell* freshest = &(*this)[index];
    if (lateness_ms(*freshest) >= 0) return *freshest;
    for (int y = -1; y <= 1; ++y) {
      for (int x = -1; x <= 1; ++x) {
        const MapCell& other = (*this)[index + Eigen::Vector2i(x, y)];
        if (lateness_ms(other) > lateness_ms(*freshest)) freshest = &other;
      }
    }
    return *freshest;
  }

  // Calls `visit` with the index of each cell that the area touches.
  template <typename Visit>
  void ForEachIn(const Eigen::AlignedBox2f& area_m, Visit visit) const {
    const Eigen::Vector2i from = IndexOf(area_m.min());
    const Eigen::Vector2i to = IndexOf(area_m.max());
    for (int y = from.y(); y <= to.y(); ++y) {
      for (int x = from.x(); x <= to.x(); ++x) visit(Eigen::Vector2i(x, y));
    }
  }

 private:
  static constexpr int kStride = kSide + 4;  // A power of two would put a whole column in few cache sets.

  static int Offset(const Eigen::Vector2i& index) {
    return (index.y() & (kSide - 1)) * kStride + (index.x() & (kSide - 1));
  }

  float cell_m_;
  float per_m_;
  Eigen::Vector2i centre_ = Eigen::Vector2i::Zero();
  std::vector<MapCell> cells_;
};

inline Eigen::AlignedBox2f SquareAround(const Eigen::Vector2f& place_m, float half_side_m) {
  return {place_m.array() - half_side_m, place_m.array() + half_side_m};
}

}  // namespace lookout
