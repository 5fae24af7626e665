#include "core/map/row_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/map/row_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/geometry/point_batches_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lookout::HWY_NAMESPACE {

void MakeRowKeysKernel(std::span<const Point> points, float along_x, float along_y, float out, float up,
                       RowKeys& keys) {
  constexpr float kHalfSteps = RowKeys::kSineSteps / 2.0F;
  constexpr float kFarthestM = 1000;
  const Batch d;
  const hn::RebindToSigned<Batch> integers;
  ForEachBatch(points, {}, [&](std::size_t i, Floats x, Floats y, Floats z, Floats /*intensity*/) HWY_ATTR {
    const auto range = Min(Max(Set(d, along_x) * x + Set(d, along_y) * y, Set(d, 0.01F)), Set(d, kFarthestM));
    const auto sine = (Set(d, out) * range + Set(d, up) * z) / Sqrt(range * range + z * z);
    const auto step = ConvertTo(integers, sine * Set(d, kHalfSteps) + Set(d, kHalfSteps));
    StoreU(Min(Max(step, Zero(integers)), Set(integers, RowKeys::kSineSteps)), integers, &keys.sine_steps[i]);
    const auto steps = ConvertTo(integers, range * Set(d, RowKeys::kStepsPerM));
    StoreU(hn::ShiftLeft<RowKeys::kIndexBits>(steps) + Iota(integers, static_cast<std::int32_t>(i)), integers,
           &keys.keys[i]);
  });
}

}  // namespace lookout::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lookout {

HWY_EXPORT(MakeRowKeysKernel);

void MakeRowKeys(std::span<const Point> points, const Eigen::Vector2f& along, const Eigen::Vector3f& axis,
                 RowKeys& keys) {
  HWY_DYNAMIC_DISPATCH(MakeRowKeysKernel)(points, along.x(), along.y(), axis.head<2>().dot(along), axis.z(),
                                          keys);
}

}  // namespace lookout
#endif
