#include "sensors/velodyne/block_kernels.hpp"

#include <algorithm>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sensors/velodyne/block_kernels.cpp"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lookout::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// The three bytes of each return, each in an array of its own.
struct SplitReturns {
  alignas(kChannelsPerBlock) std::array<std::uint8_t, kSlotsPerPacket> low, high, intensity;
};

HWY_INLINE void Split(const RawPacket& packet, SplitReturns& split) {
  const hn::CappedTag<std::uint8_t, kChannelsPerBlock> d;
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(packet.bytes().data());
  for (std::size_t block = 0; block < kBlocksPerPacket; ++block) {
    for (std::size_t channel = 0; channel < kChannelsPerBlock; channel += hn::Lanes(d)) {
      hn::Vec<decltype(d)> low, high, intensity;
      hn::LoadInterleaved3(d, bytes + block * kBlockBytes + kReturnsOffset + channel * kReturnBytes, low,
                           high, intensity);
      const std::size_t slot = block * kChannelsPerBlock + channel;
      hn::Store(low, d, &split.low[slot]);
      hn::Store(high, d, &split.high[slot]);
      hn::Store(intensity, d, &split.intensity[slot]);
    }
  }
}

// The HDL-64E's ranges are calibrated at 25.04 m, and close by along each axis.
constexpr float kFarTargetM = 25.04F;
constexpr float kNearTargetXM = 1.93F;
constexpr float kNearTargetYM = 2.4F;

template <bool kUnitCorrections>
HWY_INLINE void DecodeBlocksWith(const RawPacket& packet, const PacketLayout& layout,
                                 const ChannelTables& tables,
                                 const std::array<BlockAim, kBlocksPerPacket>& aims, RayBatch& rays) {
  Point* const points = rays.points.data();
  Aim* const ray_aims = rays.aims.data();
  SplitReturns split;
  Split(packet, split);

  const hn::CappedTag<float, kChannelsPerBlock> d;
  const hn::RebindToSigned<decltype(d)> integers;
  const hn::Rebind<std::uint8_t, decltype(d)> bytes;
  const auto widened = [&](const std::uint8_t& first) {
    return hn::PromoteTo(integers, hn::LoadU(bytes, &first));
  };
  const auto distance_at = [&](std::size_t slot) {
    return hn::ConvertTo(d, widened(split.low[slot]) | hn::ShiftLeft<8>(widened(split.high[slot])));
  };
  const auto one = hn::Set(d, 1);
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  const auto nan = hn::Set(d, kNan);

  const std::size_t used_blocks = layout.used_blocks();
  for (std::size_t block = 0; block < used_blocks; ++block) {
    const BlockAim aim = aims[block];
    const ChannelTable& channels = tables.banks[packet.bank(block)];
    const std::size_t echo_lag = layout.EchoLag(block) * kChannelsPerBlock;
    for (std::size_t channel = 0; channel < kChannelsPerBlock; channel += hn::Lanes(d)) {
      const auto column = [&](const ChannelTable::Column& values) { return hn::LoadU(d, &values[channel]); };
      const std::size_t slot = block * kChannelsPerBlock + channel;
      auto distance = distance_at(slot);
      if (echo_lag != 0) distance = hn::IfThenZeroElse(distance == distance_at(slot - echo_lag), distance);
      distance = hn::IfThenElse(distance == hn::Zero(d), nan, distance);

      // Two terms of each series are good to 0.1 mm in a metre at 10 degrees, and far better below.
      const auto rest = hn::Set(d, aim.rest_rad) +
                        hn::Set(d, aim.step_rad) * column(channels.firing_fraction) -
                        column(channels.azimuth_correction_rad);
      const auto cos_rest = one - rest * rest * hn::Set(d, 1.0F / 2);
      const auto sin_rest = rest * (one - rest * rest * hn::Set(d, 1.0F / 6));
      const auto cos_whole = hn::Set(d, aim.cos_whole);
      const auto minus_sin_whole = hn::Set(d, -aim.sin_whole);

      const auto to_x = cos_whole * cos_rest + minus_sin_whole * sin_rest;
      const auto to_y = minus_sin_whole * cos_rest - cos_whole * sin_rest;

      // A second echo that is absent is no ray of its own.
      const auto is_ray = echo_lag == 0 ? one > hn::Zero(d) : distance > hn::Zero(d);
      const auto flat = hn::IfThenElseZero(is_ray, column(channels.level));
      hn::StoreInterleaved4(flat * to_x, flat * to_y, hn::IfThenElseZero(is_ray, column(channels.rise)),
                            hn::Set(d, aim.before_s) - column(channels.firing_s), d, &ray_aims[slot].x);

      const auto level = distance * column(channels.level_m_per_unit);
      auto x = level * to_x;
      auto y = level * to_y;
      auto z = distance * column(channels.rise_m_per_unit) + column(channels.height_m);
      if constexpr (kUnitCorrections) {
        x += column(channels.level_m) * to_x;
        y += column(channels.level_m) * to_y;
        const auto far = hn::Set(d, kFarTargetM);
        const auto is_near = distance * hn::Set(d, tables.distance_unit_m) < far;
        const auto extra_units = [&](auto along_m, float near_m, const ChannelTable::Column& corrections_m) {
          const auto scale = hn::Set(d, 1 / ((kFarTargetM - near_m) * tables.distance_unit_m));
          return hn::IfThenElseZero(is_near, (far - hn::Abs(along_m)) * scale * column(corrections_m));
        };
        const auto extra_x = extra_units(x, kNearTargetXM, channels.near_x_correction_m);
        const auto extra_y = extra_units(y, kNearTargetYM, channels.near_y_correction_m);
        x += extra_x * column(channels.level_m_per_unit) * to_x - column(channels.leftward_offset_m) * to_y;
        y += extra_y * column(channels.level_m_per_unit) * to_y + column(channels.leftward_offset_m) * to_x;
        z += (extra_x + extra_y) * hn::Set(d, 0.5F) * column(channels.rise_m_per_unit);
      }
      hn::StoreInterleaved4(x, y, z, hn::ConvertTo(d, widened(split.intensity[slot])), d, &points[slot].x_m);
    }
  }
  const std::size_t used_slots = used_blocks * kChannelsPerBlock;
  std::fill(points + used_slots, points + kSlotsPerPacket, Point{kNan, kNan, kNan, 0});
  std::fill(ray_aims + used_slots, ray_aims + kSlotsPerPacket, Aim{});
}

void DecodeBlocks(const RawPacket& packet, const PacketLayout& layout, const ChannelTables& tables,
                  const std::array<BlockAim, kBlocksPerPacket>& aims, RayBatch& rays) {
  if (tables.has_unit_corrections) {
    DecodeBlocksWith<true>(packet, layout, tables, aims, rays);
  } else {
    DecodeBlocksWith<false>(packet, layout, tables, aims, rays);
  }
}

}  // namespace lookout::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lookout {

HWY_EXPORT(DecodeBlocks);

void DecodeBlocks(const RawPacket& packet, const PacketLayout& layout, const ChannelTables& tables,
                  const std::array<BlockAim, kBlocksPerPacket>& aims, RayBatch& rays) {
  HWY_DYNAMIC_DISPATCH(DecodeBlocks)(packet, layout, tables, aims, rays);
}

}  // namespace lookout
#endif
