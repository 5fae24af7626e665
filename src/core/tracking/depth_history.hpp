#pragma once

#include <Eigen/Core>
#include <array>
#include <bitset>
#include <boost/container/static_vector.hpp>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/time.hpp"
#include "core/tracking/sighting.hpp"
#include "core/tracking/sweep.hpp"

namespace lookout {

// What the beams of one turn say about a place.
enum class Sight : std::uint8_t {
  kOutOfView,  // Above or below all beams.
  kHidden,     // Something nearer was in the way.
  kVeiled,     // Smoke was, or the beams were lost.
  kOccupied,
  kFree,  // All the beams around it went on past.
};

// How far one lidar could see in each direction during its last few turns: coarse images of the nearest
// obstacle. They are renewed sector by sector, each with the place that it was seen from.
class DepthHistory {
 public:
  static constexpr std::size_t kTurns = 8;

  // The beam's passing over one sector.
  struct Pass {
    Instant time;
    Viewpoint viewpoint;
    std::size_t turns_ago = 0;
    float veil_m = kNoVeil;
    Eigen::Vector3f spin_axis = Eigen::Vector3f::UnitZ();  // It changes as the vehicle rocks.
  };

  DepthHistory();

  void Add(const Sweep& sweep);

  // Everything becomes as if it had never been swept.
  void Forget();

  // When the beam crossed the direction of a place: 0 turns ago is the latest time.
  [[nodiscard]] std::optional<Pass> PassOver(const Eigen::Vector2d& place_m, std::size_t turns_ago) const;

  // A return within `margin_m` of the place occupies it.
  [[nodiscard]] Sight Look(const Pass& pass, const Eigen::Vector2d& place_m, float height_m,
                           float margin_m) const;

  // The return on the line of sight to a place, if there was one within `margin_m` of it.
  [[nodiscard]] std::optional<Eigen::Vector2d> ReturnNear(const Pass& pass, const Eigen::Vector2d& place_m,
                                                          float height_m, float margin_m) const;

 private:
  static constexpr std::size_t kSectors = 32;
  static constexpr std::size_t kColumns = 512;
  static constexpr std::size_t kColumnsPerSector = kColumns / kSectors;
  static constexpr std::size_t kRows = 64;
  static constexpr std::size_t kElevationSteps = 1024;
  static constexpr std::size_t kBatchSize = 256;

  struct Sector {
    std::size_t turn_count = 0;
    std::array<Pass, kTurns> passes;  // By turn, modulo their number.

    Pass& latest() { return passes[turn_count % kTurns]; }
  };

  // Row 0 stands for every elevation that is out of view.
  struct Cell {
    std::size_t column = 0;
    std::size_t row = 0;
    float range_m = 0;  // Seen from above.
  };

  void LayOutRows(const Sweep& sweep);
  static std::size_t SectorOf(float x_m, float y_m);
  void Renew(std::size_t index, const Sweep& sweep, Instant time);
  void DrawVeils(const Sweep& sweep);
  void HideAllBut(const Sweep& sweep);
  void Draw(const Cluster& cluster, const Sweep& sweep);
  void DrawBatch();
  static int ColumnOf(const Point& point);
  static int ElevationStepOf(const Point& point, const Eigen::Vector3f& spin_axis);
  [[nodiscard]] Cell CellOf(const Pass& pass, const Eigen::Vector2d& place_m, float height_m) const;
  [[nodiscard]] std::size_t ColumnStart(std::size_t column, std::size_t turns_ago) const;

  std::vector<std::uint16_t> depths_cm_;  // By turn, column and row.
  std::vector<Sector> sectors_;
  // Of the latest sweep.
  Viewpoint viewpoint_;
  std::bitset<kSectors> swept_;
  std::optional<Instant> swept_at_;

  boost::container::static_vector<Point, kBatchSize> batch_;  // Still to be drawn.
  std::size_t longest_stride_ = 1;

  BeamLayout beams_;
  Eigen::Vector3f spin_axis_ = Eigen::Vector3f::UnitZ();  // In the levelled frame.
  std::array<std::uint8_t, kElevationSteps + 1> rows_{};  // By the sine of the elevation, from -1 to 1.
};

}  // namespace lookout
