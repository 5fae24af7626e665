#include "core/segmentation/level_kernels.hpp"

#include <numbers>

#include "core/geometry/wedge.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/segmentation/level_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/geometry/point_batches_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lookout::HWY_NAMESPACE {

// atan2 within [0, 2 pi], good to a hundredth of a wedge. Highway 1.0 has none.
HWY_INLINE Floats Bearing(Floats x, Floats y) {
  constexpr float kPi = std::numbers::pi_v<float>;
  const Batch d;
  const auto larger = Max(Max(Abs(x), Abs(y)), Set(d, 1e-6F));
  const auto ratio = Min(Abs(x), Abs(y)) / larger;
  const auto square = ratio * ratio;
  auto angle = Set(d, -0.0389929F) * square + Set(d, 0.1462766F);
  angle = angle * square + Set(d, -0.3211819F);
  angle = (angle * square + Set(d, 0.9992150F)) * ratio;
  angle = IfThenElse(Abs(y) > Abs(x), Set(d, kPi / 2) - angle, angle);
  angle = IfThenElse(x < Zero(d), Set(d, kPi) - angle, angle);
  return IfThenElse(y < Zero(d), Set(d, 2 * kPi) - angle, angle);
}

// What comes back from beyond the vehicle's body has been mirrored by it.
HWY_INLINE hn::Mask<Batch> PassesThrough(const MaskedBox& box, Floats x, Floats y, Floats z) {
  const Batch d;
  auto entry = Zero(d);
  auto exit = Set(d, 1.0F);
  const auto narrow = [&](Floats value, std::size_t axis) HWY_ATTR {
    const auto per_m = Set(d, 1.0F) / IfThenElse(value == Zero(d), Set(d, 1e-9F), value);
    const auto middle = Set(d, box.centre_m[axis]) * per_m;
    const auto half = Set(d, box.half_size_m[axis]) * Abs(per_m);
    entry = Max(entry, middle - half);
    exit = Min(exit, middle + half);
  };
  narrow(x, 0);
  narrow(y, 1);
  narrow(z, 2);
  return entry < exit;
}

void LevelPointsKernel(const Levelling& shared, std::span<const Point> points, Point* levelled,
                       std::int32_t* wedges) {
  const Levelling levelling = shared;  // A copy cannot alias the output, so it stays in registers.
  const Batch d;
  const hn::RebindToSigned<Batch> integers;
  ForEachBatch(points, {}, [&](std::size_t i, Floats x, Floats y, Floats z, Floats intensity) HWY_ATTR {
    const auto squared_range = x * x + y * y + z * z;
    auto in_range = And(squared_range > Set(d, levelling.min_range_m * levelling.min_range_m),
                        squared_range <= Set(d, levelling.max_range_m * levelling.max_range_m));

    const auto rotate = [&](const std::array<float, 9>& r) HWY_ATTR {
      const auto forward = Set(d, r[0]) * x + Set(d, r[1]) * y + Set(d, r[2]) * z;
      const auto left = Set(d, r[3]) * x + Set(d, r[4]) * y + Set(d, r[5]) * z;
      z = Set(d, r[6]) * x + Set(d, r[7]) * y + Set(d, r[8]) * z;
      x = forward;
      y = left;
    };
    rotate(levelling.rotation);
    for (const MaskedBox& box : levelling.body) {
      const auto within = [&](Floats value, std::size_t axis) HWY_ATTR {
        return Abs(value - Set(d, box.centre_m[axis])) <= Set(d, box.half_size_m[axis] + kRangeNoiseM);
      };
      in_range = AndNot(And(And(within(x, 0), within(y, 1)), within(z, 2)), in_range);
      if (box.casts_shadow) in_range = AndNot(PassesThrough(box, x, y, z), in_range);
    }
    rotate(levelling.tilt);
    const auto scaled = intensity * Set(d, levelling.intensity_scale);
    const auto unit_intensity = Min(IfThenElseZero(scaled > Zero(d), scaled), Set(d, 1.0F));
    StoreInterleaved4(x, y, z, unit_intensity, d, &levelled[i].x_m);

    const auto swept = Bearing(x, y * Set(d, levelling.sweep_sign)) * Set(d, 1 / kWedgeRad);
    const auto wedge = And(ConvertTo(integers, swept), Set(integers, kWedgeCount - 1));
    StoreU(IfThenElse(RebindMask(integers, in_range), wedge, Set(integers, kNoWedge)), integers, &wedges[i]);
  });
}

}  // namespace lookout::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lookout {

HWY_EXPORT(LevelPointsKernel);

void LevelPoints(const Levelling& levelling, std::span<const Point> points, Point* levelled,
                 std::int32_t* wedges) {
  HWY_DYNAMIC_DISPATCH(LevelPointsKernel)(levelling, points, levelled, wedges);
}

}  // namespace lookout
#endif
