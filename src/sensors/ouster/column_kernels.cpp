#include "sensors/ouster/column_kernels.hpp"

#include <algorithm>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sensors/ouster/column_kernels.cpp"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lookout::ouster::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, kPointBatch>;
constexpr float kNoEcho = std::numeric_limits<float>::quiet_NaN();

// The masked word at `first`, and at the same place in each of the following pixels.
template <std::size_t kPixelBytes>
HWY_INLINE hn::Vec<Floats> LoadField(const std::byte* first, std::uint32_t mask) {
  const hn::RebindToSigned<Floats> d;
  const auto* const words = reinterpret_cast<const std::int32_t*>(first);
  hn::Vec<decltype(d)> field;
  [[maybe_unused]] hn::Vec<decltype(d)> second, third, fourth;
  if constexpr (kPixelBytes == 4) field = hn::LoadU(d, words);
  if constexpr (kPixelBytes == 8) hn::LoadInterleaved2(d, words, field, second);
  if constexpr (kPixelBytes == 12) hn::LoadInterleaved3(d, words, field, second, third);
  if constexpr (kPixelBytes == 16) hn::LoadInterleaved4(d, words, field, second, third, fourth);
  return hn::ConvertTo(Floats(), field & hn::Set(d, mask));
}

template <std::size_t kPixelBytes>
HWY_INLINE void DecodeEcho(const Profile& profile, const BeamTable& beams, const ColumnAim& column,
                           std::size_t echo, Point* HWY_RESTRICT points, Aim* HWY_RESTRICT aims) {
  const Floats d;
  const auto cos_head = hn::Set(d, column.cos_head);
  const auto sin_head = hn::Set(d, column.sin_head);
  const auto lens_x = hn::Set(d, beams.lens_radius_m * column.cos_head);
  const auto lens_y = hn::Set(d, beams.lens_radius_m * column.sin_head);
  for (std::size_t channel = 0; channel < beams.count; channel += hn::Lanes(d)) {
    const std::byte* const fields = column.pixels + channel * kPixelBytes + echo * kEchoBytes;
    auto range = LoadField<kPixelBytes>(fields, profile.range_mask);
    const auto x = hn::LoadU(d, &beams.x[channel]);
    const auto y = hn::LoadU(d, &beams.y[channel]);
    auto to_x = cos_head * x - sin_head * y;
    auto to_y = sin_head * x + cos_head * y;
    auto to_z = hn::LoadU(d, &beams.z[channel]);
    if (echo != 0) {
      // A second echo that is absent, or repeats the first, is no ray of its own.
      range =
          hn::IfThenZeroElse(range == LoadField<kPixelBytes>(fields - kEchoBytes, profile.range_mask), range);
      const auto is_absent = range == hn::Zero(d);
      to_x = hn::IfThenZeroElse(is_absent, to_x);
      to_y = hn::IfThenZeroElse(is_absent, to_y);
      to_z = hn::IfThenZeroElse(is_absent, to_z);
    }
    hn::StoreInterleaved4(to_x, to_y, to_z, hn::Set(d, column.before_s), d, &aims[channel].x);

    const auto reach =
        hn::IfThenElse(range == hn::Zero(d), hn::Set(d, kNoEcho),
                       range * hn::Set(d, profile.range_unit_m) - hn::Set(d, beams.lens_range_m));
    hn::StoreInterleaved4(
        reach * to_x + lens_x, reach * to_y + lens_y, reach * to_z + hn::Set(d, beams.lens_z_m),
        LoadField<kPixelBytes>(fields + profile.reflectivity_offset, 0xFF), d, &points[channel].x_m);
  }
}

template <std::size_t kPixelBytes>
void DecodeColumnsOf(const Profile& profile, const BeamTable& beams,
                     const std::array<ColumnAim, kColumnsPerPacket>& columns, Point* points, Aim* aims) {
  for (std::size_t echo = 0; echo < profile.echoes; ++echo) {
    for (const ColumnAim& column : columns) {
      if (column.pixels != nullptr) {
        DecodeEcho<kPixelBytes>(profile, beams, column, echo, points, aims);
      } else {
        std::fill_n(points, beams.count, Point{kNoEcho, kNoEcho, kNoEcho, 0});
        std::fill_n(aims, beams.count, Aim{});
      }
      points += beams.count;
      aims += beams.count;
    }
  }
}

void DecodeColumns(const Profile& profile, const BeamTable& beams,
                   const std::array<ColumnAim, kColumnsPerPacket>& columns, Point* points, Aim* aims) {
  constexpr std::array kByWidth{DecodeColumnsOf<4>, DecodeColumnsOf<8>, DecodeColumnsOf<12>,
                                DecodeColumnsOf<16>};
  kByWidth[profile.pixel_bytes / 4 - 1](profile, beams, columns, points, aims);
}

}  // namespace lookout::ouster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lookout::ouster {

static_assert(std::ranges::max(kProfiles, {}, &Profile::pixel_bytes).pixel_bytes <= 16,
              "LoadField needs a new case");

HWY_EXPORT(DecodeColumns);

void DecodeColumns(const Profile& profile, const BeamTable& beams,
                   const std::array<ColumnAim, kColumnsPerPacket>& columns, Point* points, Aim* aims) {
  HWY_DYNAMIC_DISPATCH(DecodeColumns)(profile, beams, columns, points, aims);
}

}  // namespace lookout::ouster
#endif
