#include "lidar/block_kernels.hpp"

#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lidar/block_kernels.cpp"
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

void DecodeBlocks(const RawPacket& packet, bool dual_return, const ChannelTable& channels,
                  const std::array<BlockAim, kBlocksPerPacket>& aims,
                  std::array<Point, kSlotsPerPacket>& points) {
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
  const auto nan = hn::Set(d, std::numeric_limits<float>::quiet_NaN());

  for (std::size_t block = 0; block < kBlocksPerPacket; ++block) {
    const BlockAim aim = aims[block];
    const bool second_echo = dual_return && block % 2 == 1;
    for (std::size_t channel = 0; channel < kChannelsPerBlock; channel += hn::Lanes(d)) {
      const auto column = [&](const ChannelTable::Column& values) { return hn::LoadU(d, &values[channel]); };
      const std::size_t slot = block * kChannelsPerBlock + channel;
      auto distance = distance_at(slot);
      if (second_echo)
        distance = hn::IfThenZeroElse(distance == distance_at(slot - kChannelsPerBlock), distance);
      distance = hn::IfThenElse(distance == hn::Zero(d), nan, distance);

      // Two terms of each series are good to 0.1 mm in a metre at 10 degrees, and far better below.
      const auto rest = hn::Set(d, aim.rest_rad) +
                        hn::Set(d, aim.step_rad) * column(channels.firing_fraction) -
                        column(channels.azimuth_correction_rad);
      const auto cos_rest = one - rest * rest * hn::Set(d, 1.0F / 2);
      const auto sin_rest = rest * (one - rest * rest * hn::Set(d, 1.0F / 6));
      const auto cos_whole = hn::Set(d, aim.cos_whole);
      const auto minus_sin_whole = hn::Set(d, -aim.sin_whole);

      const auto level = distance * column(channels.level_m_per_unit);
      hn::StoreInterleaved4(level * (cos_whole * cos_rest + minus_sin_whole * sin_rest),
                            level * (minus_sin_whole * cos_rest - cos_whole * sin_rest),
                            distance * column(channels.rise_m_per_unit) + column(channels.vertical_offset_m),
                            hn::ConvertTo(d, widened(split.intensity[slot])), d, &points[slot].x_m);
    }
  }
}

}  // namespace lookout::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lookout {

HWY_EXPORT(DecodeBlocks);

void DecodeBlocks(const RawPacket& packet, bool dual_return, const ChannelTable& channels,
                  const std::array<BlockAim, kBlocksPerPacket>& aims,
                  std::array<Point, kSlotsPerPacket>& points) {
  HWY_DYNAMIC_DISPATCH(DecodeBlocks)(packet, dual_return, channels, aims, points);
}

}  // namespace lookout
#endif
