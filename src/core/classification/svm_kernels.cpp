#include "core/classification/svm_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/classification/svm_kernels.cpp"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lookout::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void SumKernelsKernel(std::span<const float> point, float gamma, std::span<const float> blocks,
                      std::span<float> sums) {
  // Four registers of vectors at a time, so that no addition waits for the one before.
  const hn::CappedTag<float, kVectorsPerBlock / 4> d;
  using Floats = hn::Vec<decltype(d)>;
  const std::size_t lanes = hn::Lanes(d);
  const std::size_t block_size = (point.size() + sums.size()) * kVectorsPerBlock;
  for (std::size_t block = 0; block < blocks.size(); block += block_size) {
    for (std::size_t first = 0; first < kVectorsPerBlock; first += 4 * lanes) {
      const float* column = &blocks[block + first];
      Floats parts[4] = {hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};  // NOLINT(*-avoid-c-arrays)
      for (const float coordinate : point) {
        for (std::size_t i = 0; i < 4; ++i) {
          const Floats gap = hn::Sub(hn::Set(d, coordinate), hn::LoadU(d, column + i * lanes));
          parts[i] = hn::MulAdd(gap, gap, parts[i]);
        }
        column += kVectorsPerBlock;
      }
      // Below this a kernel counts for nothing, and would be a subnormal number, which is slow.
      const Floats least_exponent = hn::Set(d, -60.0F);
      for (Floats& part : parts)
        part = hn::Exp(d, hn::Max(hn::Mul(part, hn::Set(d, -gamma)), least_exponent));
      for (float& sum : sums) {
        Floats weighted = hn::Zero(d);
        for (std::size_t i = 0; i < 4; ++i) {
          weighted = hn::MulAdd(parts[i], hn::LoadU(d, column + i * lanes), weighted);
        }
        sum += hn::GetLane(hn::SumOfLanes(d, weighted));
        column += kVectorsPerBlock;
      }
    }
  }
}

}  // namespace lookout::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lookout {

HWY_EXPORT(SumKernelsKernel);

void SumKernels(std::span<const float> point, float gamma, std::span<const float> blocks,
                std::span<float> sums) {
  HWY_DYNAMIC_DISPATCH(SumKernelsKernel)(point, gamma, blocks, sums);
}

}  // namespace lookout
#endif
