#include "core/smoke/survey_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/smoke/survey_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/geometry/point_batches_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lookout::HWY_NAMESPACE {

static_assert(std::has_single_bit(unsigned{kLevelCount}));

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

  WedgeSurvey survey;
  auto farthest = Zero(d);
  // Zeros are in no range.
  ForEachBatch(wedge.points, {}, [&](std::size_t i, Floats x, Floats y, Floats z, Floats intensity) HWY_ATTR {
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
    StoreU(hn::ShiftLeft<std::countr_zero<unsigned>(kLevelCount)>(bin) + level, integers, voxels + i);
    bright[i / 64] |= BitsOf(And(gated, is_bright)) << (i % 64);
    weak[i / 64] |= BitsOf(AndNot(is_bright, gated)) << (i % 64);
  });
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
  if (sorted.voxels.size() < count + kPointBatch) sorted.voxels.resize(count + kPointBatch);
  sorted.bright.assign(WordsFor(count), 0);
  sorted.weak.assign(sorted.bright.size(), 0);
  return HWY_DYNAMIC_DISPATCH(SurveyWedgeKernel)(wedge, floor, sorted.voxels.data(), sorted.bright.data(),
                                                 sorted.weak.data());
}

}  // namespace lookout
#endif
