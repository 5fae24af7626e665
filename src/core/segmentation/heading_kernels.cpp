#include "core/segmentation/heading_kernels.hpp"

#include <algorithm>

#include "core/geometry/angles.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/segmentation/heading_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lookout::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kHeadingsAtOnce = 8;
using Headings = std::array<float, kHeadingsAtOnce>;

// Each lane tries one heading, so no sum depends on the width of the vectors.
HWY_INLINE Headings Closeness(const HeadingSample& sample, const Headings& headings_rad) {
  constexpr float kSideThicknessM = 0.05F;
  const hn::CappedTag<float, kHeadingsAtOnce> d;
  Headings closeness{};
  for (std::size_t lane = 0; lane < kHeadingsAtOnce; lane += Lanes(d)) {
    // Within an eighth of a turn of zero, short series do for sine and cosine.
    const auto angle = LoadU(d, &headings_rad[lane]);
    const auto square = angle * angle;
    const auto sin = angle * (Set(d, 1.0F) + square * (Set(d, -1.0F / 6) + square * Set(d, 1.0F / 120)));
    const auto cos = Sqrt(Set(d, 1.0F) - sin * sin);
    std::array<float, HeadingSample::kMostPoints * kHeadingsAtOnce> alongs;
    std::array<float, HeadingSample::kMostPoints * kHeadingsAtOnce> acrosses;
    auto rear = Set(d, hwy::HighestValue<float>());
    auto front = Neg(rear);
    auto right = rear;
    auto left = front;
    for (std::size_t i = 0; i < sample.count; ++i) {
      const auto along = cos * Set(d, sample.x_m[i]) + sin * Set(d, sample.y_m[i]);
      const auto across = cos * Set(d, sample.y_m[i]) - sin * Set(d, sample.x_m[i]);
      rear = Min(rear, along);
      front = Max(front, along);
      right = Min(right, across);
      left = Max(left, across);
      StoreU(along, d, &alongs[i * kHeadingsAtOnce]);
      StoreU(across, d, &acrosses[i * kHeadingsAtOnce]);
    }
    auto sum = Zero(d);
    for (std::size_t i = 0; i < sample.count; ++i) {
      const auto along = LoadU(d, &alongs[i * kHeadingsAtOnce]);
      const auto across = LoadU(d, &acrosses[i * kHeadingsAtOnce]);
      const auto inside = Min(Min(along - rear, front - along), Min(across - right, left - across));
      sum = sum + Set(d, 1.0F) / (inside + Set(d, kSideThicknessM));
    }
    StoreU(sum, d, &closeness[lane]);
  }
  return closeness;
}

float FitHeadingKernel(const HeadingSample& sample) {
  float best_rad = 0;
  for (const float step_rad : {Radians(90.0F) / kHeadingsAtOnce, Radians(1.5F)}) {
    Headings headings_rad{};
    for (std::size_t i = 0; i < kHeadingsAtOnce; ++i) {
      headings_rad[i] = best_rad + step_rad * (static_cast<float>(i) - (kHeadingsAtOnce - 1) / 2.0F);
    }
    const Headings closeness = Closeness(sample, headings_rad);
    best_rad = headings_rad[std::ranges::max_element(closeness) - closeness.begin()];
  }
  return best_rad;
}

}  // namespace lookout::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lookout {

HWY_EXPORT(FitHeadingKernel);

float FitHeading(const HeadingSample& sample) { return HWY_DYNAMIC_DISPATCH(FitHeadingKernel)(sample); }

}  // namespace lookout
#endif
