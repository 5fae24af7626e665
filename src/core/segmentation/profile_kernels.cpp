#include "core/segmentation/profile_kernels.hpp"

#include <bit>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/segmentation/profile_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/geometry/point_batches_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lookout::HWY_NAMESPACE {

using Integers = hn::RebindToSigned<Batch>;
constexpr float kEndless = std::numeric_limits<float>::infinity();
constexpr int kFirstBinBits = std::bit_cast<int>(kBinOffsetM);

BinBits BinReturnsKernel(const Wedge& wedge, std::int32_t* HWY_RESTRICT bins, float* HWY_RESTRICT z_m,
                         float* HWY_RESTRICT lowest_m) {
  const Batch d;
  const Integers integers;
  const auto along_x = Set(d, wedge.along.x());
  const auto along_y = Set(d, wedge.along.y());
  auto farthest = Zero(integers);
  ForEachBatch(
      wedge.points, {.z_m = -kEndless}, [&](std::size_t i, Floats x, Floats y, Floats z, Floats) HWY_ATTR {
        const auto steps =
            BitCast(integers, along_x * x + along_y * y + Set(d, kBinOffsetM)) - Set(integers, kFirstBinBits);
        const auto bin =
            Min(Max(hn::ShiftRight<kBinShift>(steps), Zero(integers)), Set(integers, kBinCount - 1));
        farthest = Max(farthest, bin);
        StoreU(bin, integers, bins + i);
        StoreU(z, d, z_m + i);
      });

  const std::size_t words = GetLane(MaxOfLanes(integers, farthest)) / 64 + 1;
  std::fill_n(lowest_m, 64 * words, kEndless);
  // From four places at once, because neighbours often share a bin, and then each waits for the one before.
  const auto lower = [=](std::size_t i) { lowest_m[bins[i]] = std::min(z_m[i], lowest_m[bins[i]]); };
  const std::size_t count = wedge.points.size();
  const std::size_t quarter = count / 4;
  for (std::size_t i = 0; i < quarter; ++i) {
    for (std::size_t part = 0; part < 4; ++part) lower(part * quarter + i);
  }
  for (std::size_t i = 4 * quarter; i < count; ++i) lower(i);

  BinBits occupied{};
  for (std::size_t word = 0; word < words; ++word) {
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < 64; i += Lanes(d))
      bits |= BitsOf(LoadU(d, lowest_m + 64 * word + i) < Set(d, kEndless)) << i;
    occupied[word] = bits;
  }
  return occupied;
}

// `test` is given the bins and heights of a batch, and their bins' values in `table`.
template <typename Test>
HWY_INLINE void Mark(const BinnedReturns& returns, const float* table, std::uint64_t* marks, Test test) {
  const Batch d;
  const std::int32_t* const bins = returns.bins.data();
  const float* const z_m = returns.z_m.data();
  for (std::size_t first = 0, count = returns.count; first < count; first += 64) {
    std::uint64_t word = 0;
    for (std::size_t i = first, end = std::min(count, first + 64); i < end; i += Lanes(d)) {
      const auto bin = LoadU(Integers(), bins + i);
      word |= BitsOf(test(bin, LoadU(d, z_m + i), GatherIndex(d, table, bin))) << (i % 64);
    }
    *marks++ = word;
  }
}

void MarkWithinKernel(const BinnedReturns& returns, const float* lowest_m, Rise from, Rise to,
                      std::uint64_t* marks) {
  const Batch d;
  Mark(returns, lowest_m, marks, [=](hn::Vec<Integers> bin, Floats z, Floats lowest) HWY_ATTR {
    const auto middle =
        hn::ShiftLeft<kBinShift>(bin) + Set(Integers(), kFirstBinBits + (1 << (kBinShift - 1)));
    const auto range = BitCast(d, middle) - Set(d, kBinOffsetM);
    return And(z - lowest > Set(d, from.at_sensor_m) + Set(d, from.per_m) * range,
               z - lowest < Set(d, to.at_sensor_m) + Set(d, to.per_m) * range);
  });
}

void MarkAboveKernel(const BinnedReturns& returns, const float* limits_m, std::uint64_t* marks) {
  Mark(returns, limits_m, marks,
       [](hn::Vec<Integers> /*bin*/, Floats z, Floats limit) HWY_ATTR { return z > limit; });
}

}  // namespace lookout::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lookout {

HWY_EXPORT(BinReturnsKernel);
HWY_EXPORT(MarkWithinKernel);
HWY_EXPORT(MarkAboveKernel);

BinBits BinReturns(const Wedge& wedge, BinnedReturns& returns, HeightByBin& lowest_m) {
  returns.count = wedge.points.size();
  if (returns.bins.size() < returns.count + kPointBatch) {
    returns.bins.resize(returns.count + kPointBatch);
    returns.z_m.resize(returns.bins.size());
  }
  return HWY_DYNAMIC_DISPATCH(BinReturnsKernel)(wedge, returns.bins.data(), returns.z_m.data(),
                                                lowest_m.data());
}

void MarkWithin(const BinnedReturns& returns, const HeightByBin& lowest_m, Rise from, Rise to,
                ReturnBits& marks) {
  marks.resize(WordsFor(returns.count));
  HWY_DYNAMIC_DISPATCH(MarkWithinKernel)(returns, lowest_m.data(), from, to, marks.data());
}

void MarkAbove(const BinnedReturns& returns, const HeightByBin& limits_m, ReturnBits& marks) {
  marks.resize(WordsFor(returns.count));
  HWY_DYNAMIC_DISPATCH(MarkAboveKernel)(returns, limits_m.data(), marks.data());
}

}  // namespace lookout
#endif
