#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/rays/beam_layout.hpp"
#include "core/smoke/weak_return.hpp"

namespace lookout {

// Weighs whether weak returns lie on a surface. A cloud smears the pulse, so its ranges jitter from shot to
// shot, differ from ring to ring and flicker from turn to turn. Those of a solid do not, however dark it is.
class SurfaceMeter {
 public:
  // A place's evidence is pooled over this many wedges to either side.
  static constexpr int kPooledWedges = 3;

  explicit SurfaceMeter(const BeamLayout& beams);

  // Gives each return its own evidence. Wedges come in turn, and their returns in the order of `side`.
  void Measure(WedgeNumber number, std::span<WeakReturn> returns);

  // Returns join the pool with a `sign` of 1, and leave it with -1.
  void Pool(std::span<const WeakReturn> returns, int sign);
  void EmptyPool() { pool_.fill(0); }

  // Of the pooled returns at about this range.
  [[nodiscard]] float SolidityAt(float range_m) const;

 private:
  static constexpr int kSlopeSteps = 4096;
  static constexpr int kColumnsPerWedge = 4;
  static constexpr int kPoolBinsPerM = 32;
  static constexpr int kPoolMargin = 16;

  // The last two of a laser's returns that lie close together. Positions are in wedges.
  struct Strand {
    double position = -1e18;
    float range_m = 0;
    float slope = 0;
    float step = 0;  // From the one before; zero if there is none.
    float step_m = 0;
  };
  // Two, since a cloud's echoes may alternate with those of what is in it.
  using Row = std::array<Strand, 2>;

  static int SlopeStep(float slope);
  static float ExtendStrand(Row& row, double position, WeakReturn& weak);
  [[nodiscard]] float Uprightness(std::size_t row, double position, const WeakReturn& weak) const;

  std::vector<Row> rows_;  // By ring, from 1, so that each has two neighbours.
  std::array<std::uint8_t, kSlopeSteps> row_by_slope_{};
  std::vector<float> ring_gaps_rad_;
  std::vector<std::uint16_t> last_ranges_mm_;  // By column and row.
  std::vector<std::uint16_t> ranges_mm_;       // Of the wedge at hand.
  std::array<std::int32_t, kGateRangeM * kPoolBinsPerM + 2 * kPoolMargin> pool_{};
};

}  // namespace lookout
