#include "smoke/survey_kernels.hpp"

#include <algorithm>
#include <array>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "smoke/survey_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lookout::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Batch = hn::CappedTag<float, kSurveyBatch>;

HWY_INLINE std::uint64_t BitsOf(hn::Mask<Batch> mask) {
  std::array<std::uint8_t, 8> bits;
  StoreMaskBits(Batch(), mask, bits.data());
  return bits[0];
}

WedgeSurvey SurveyWedgeKernel(const Wedge& wedge, const FloorLine& floor, std::int32_t* voxels,
                              std::uint64_t* bright, std::uint64_t* weak) {
  const Batch d;
  const hn::RebindToSigned<decltype(d)> integers;
  const auto along_x = Set(d, wedge.along.x());
  const auto along_y = Set(d, wedge.along.y());
  const auto sensor_height = Set(d, floor.sensor_height_m);
  const auto clearance = Set(d, floor.clearance_m);
  const auto clearance_slope = Set(d, floor.clearance_m / kGateRangeM);
  const auto rise = Set(d, floor.rise);
  const auto downward_slope = Set(d, floor.DownwardSlope());
  const Point* const points = wedge.points.data();
  const std::size_t count = wedge.points.size();

  WedgeSurvey survey;
  std::uint64_t bright_word = 0;
  std::uint64_t weak_word = 0;
  auto farthest = Zero(d);
  std::array<Point, kSurveyBatch> last{};  // Zeros are in no range.
  for (std::size_t i = 0; i < count; i += Lanes(d)) {
    const Point* batch = points + i;
    __builtin_prefetch(batch + 64);
    __builtin_prefetch(batch + 68);
    if (i + Lanes(d) > count) batch = std::copy(batch, points + count, last.data()) - (count - i);
    auto x = Zero(d);
    auto y = x;
    auto z = x;
    auto intensity = x;
    LoadInterleaved4(d, &batch->x_m, x, y, z, intensity);
    const auto range = along_x * x + along_y * y;
    const auto height = z + sensor_height - rise * range;
    farthest = Max(farthest, IfThenElseZero(height < Set(d, kPersonHeightM), range));
    survey.downward_count += static_cast<int>(CountTrue(d, z < downward_slope * range));

    const auto gated =
        And(And(range > Zero(d), range < Set(d, kGateRangeM)), height > clearance + clearance_slope * range);
    const auto gain = Set(d, kNearFieldGainPerM) * Max(Zero(d), Set(d, kNearFieldM) - range);
    const auto is_bright = intensity * Set(d, kIntensitySteps) - gain > Set(d, kBrightestObscurant);
    const auto bin = ConvertTo(integers, range * Set(d, static_cast<float>(kGateBins) / kGateRangeM));
    const auto level = ConvertTo(integers, Min(height * Set(d, 1 / kLevelM), Set(d, kLevelCount - 1)));
    StoreU(bin * Set(integers, kLevelCount) + level, integers, voxels + i);
    bright_word |= BitsOf(And(gated, is_bright)) << (i % 64);
    weak_word |= BitsOf(AndNot(is_bright, gated)) << (i % 64);
    if ((i + Lanes(d)) % 64 != 0 && i + Lanes(d) < count) continue;
    *bright++ = std::exchange(bright_word, 0);
    *weak++ = std::exchange(weak_word, 0);
  }
  survey.farthest_m = GetLane(MaxOfLanes(d, farthest));
  return survey;
}

std::uint64_t BinsWithKernel(const std::uint32_t* levels, std::uint32_t wanted) {
  const hn::RebindToUnsigned<Batch> d;
  std::uint64_t without = 0;
  for (std::size_t i = 0; i < 64; i += Lanes(d)) {
    without |= BitsOf(RebindMask(Batch(), And(LoadU(d, levels + i), Set(d, wanted)) == Zero(d))) << i;
  }
  return ~without;
}

}  // namespace lookout::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lookout {

HWY_EXPORT(SurveyWedgeKernel);
HWY_EXPORT(BinsWithKernel);

std::uint64_t BinsWith(const std::uint32_t* levels, std::uint32_t wanted) {
  return HWY_DYNAMIC_DISPATCH(BinsWithKernel)(levels, wanted);
}

WedgeSurvey SurveyWedge(const Wedge& wedge, const FloorLine& floor, SortedReturns& sorted) {
  const std::size_t count = wedge.points.size();
  if (sorted.voxels.size() < count + kSurveyBatch) sorted.voxels.resize(count + kSurveyBatch);
  sorted.bright.resize((count + 63) / 64);
  sorted.weak.resize(sorted.bright.size());
  return HWY_DYNAMIC_DISPATCH(SurveyWedgeKernel)(wedge, floor, sorted.voxels.data(), sorted.bright.data(),
                                                 sorted.weak.data());
}

}  // namespace lookout
#endif
