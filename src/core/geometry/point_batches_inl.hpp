// For Highway sources, which take it in once for each instruction set.
#if defined(LOOKOUT_POINT_BATCHES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LOOKOUT_POINT_BATCHES_INL
#undef LOOKOUT_POINT_BATCHES_INL
#else
#define LOOKOUT_POINT_BATCHES_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <span>

#include "core/geometry/point.hpp"

HWY_BEFORE_NAMESPACE();
namespace lookout::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Batch = hn::CappedTag<float, kPointBatch>;
using Floats = hn::Vec<Batch>;

// Calls `use(first, x, y, z, intensity)` for one vector of points after another. The last is filled up with
// `filler`.
template <typename Use>
HWY_INLINE void ForEachBatch(std::span<const Point> points, const Point& filler, Use use) {
  const Batch d;
  std::array<Point, kPointBatch> last;
  last.fill(filler);
  const std::size_t whole = points.size() - points.size() % Lanes(d);
  std::copy(points.begin() + whole, points.end(), last.begin());
  for (std::size_t i = 0; i < points.size(); i += Lanes(d)) {
    const Point* const batch = i < whole ? &points[i] : last.data();
    __builtin_prefetch(batch + 64);
    __builtin_prefetch(batch + 68);
    auto x = Zero(d);
    auto y = x;
    auto z = x;
    auto intensity = x;
    LoadInterleaved4(d, &batch->x_m, x, y, z, intensity);
    use(i, x, y, z, intensity);
  }
}

HWY_INLINE std::uint64_t BitsOf(hn::Mask<Batch> mask) {
  std::array<std::uint8_t, 8> bits;
  StoreMaskBits(Batch(), mask, bits.data());
  return bits[0];
}

}  // namespace lookout::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
