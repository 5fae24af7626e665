#include "sensors/ouster/packet_format.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "sensors/common/little_endian.hpp"

namespace lookout::ouster {
namespace {

// The two kinds have no size in common. Profiles that cannot be decoded are recognised too, so that they
// are refused by name.
const Envelope* EnvelopeOf(std::span<const std::byte> datagram) {
  constexpr std::size_t kWidestPixelBytes = 20;
  for (const std::size_t beams : kBeamCounts) {
    if (datagram.size() == kLegacyEnvelope.PacketBytes(beams * kProfiles.front().pixel_bytes))
      return &kLegacyEnvelope;
    for (std::size_t pixel_bytes = 4; pixel_bytes <= kWidestPixelBytes; pixel_bytes += 4) {
      if (datagram.size() == kEnvelope.PacketBytes(beams * pixel_bytes))
        return LoadLittle<PacketType>(datagram, 0) == PacketType::kLidar ? &kEnvelope : nullptr;
    }
  }
  return nullptr;
}

}  // namespace

Identity Identity::Of(std::span<const std::byte> packet, const HeaderLayout& header) {
  return {LoadLittle<std::uint64_t>(packet, header.serial_offset) & 0xFF'FFFF'FFFF,
          LoadLittle<std::uint32_t>(packet, header.initialization_offset) & 0xFF'FFFF};
}

std::optional<LidarPacket> LidarPacket::Parse(std::span<const std::byte> datagram) {
  const Envelope* const envelope = EnvelopeOf(datagram);
  if (envelope == nullptr) return std::nullopt;
  LidarPacket packet(datagram, *envelope);
  return packet.FindValidColumns() ? std::optional(packet) : std::nullopt;
}

bool LidarPacket::FindValidColumns() {
  for (std::size_t column = 0; column < kColumnsPerPacket; ++column) {
    const std::span<const std::byte> bytes = Column(column);
    const bool valid = is_legacy() ? LoadLittle<std::uint32_t>(bytes.last(4), 0) == 0xFFFF'FFFF
                                   : (LoadLittle<std::uint16_t>(bytes, kColumnStatusOffset) & 1U) != 0;
    if (!valid) continue;
    const std::size_t index = LoadLittle<std::uint16_t>(bytes, kColumnIndexOffset);
    if (valid_bits_ == 0) first_index_ = index - index % kColumnsPerPacket;
    if (index != first_index_ + column) return false;
    valid_bits_ |= 1U << column;
  }
  return valid_bits_ != 0 && first_index_ < kMaxColumnsPerFrame;
}

std::size_t LidarPacket::first_valid() const { return std::countr_zero(valid_bits_); }
std::size_t LidarPacket::last_valid() const { return std::bit_width(valid_bits_) - 1; }

std::uint16_t LidarPacket::Frame(const HeaderLayout& header) const {
  constexpr std::size_t kLegacyFrameOffset = 10;
  return is_legacy() ? LoadLittle<std::uint16_t>(Column(first_valid()), kLegacyFrameOffset)
                     : LoadLittle<std::uint16_t>(bytes_, header.frame_offset);
}

std::uint64_t LidarPacket::StampNs(std::size_t column) const {
  return LoadLittle<std::uint64_t>(Column(column), 0);
}

bool LidarPacket::EncoderFits(std::size_t columns_per_frame) const {
  constexpr std::size_t kEncoderOffset = 12;
  constexpr std::int64_t kTicksPerTurn = 90112;
  const std::int64_t ticks_per_column = kTicksPerTurn / columns_per_frame;
  const std::int64_t expected = ticks_per_column * (first_index_ + last_valid());
  return std::abs(LoadLittle<std::uint32_t>(Column(last_valid()), kEncoderOffset) - expected) <
         ticks_per_column;
}

bool IsZonePacket(std::span<const std::byte> datagram) {
  constexpr std::size_t kZonePacketBytes = 680;
  return datagram.size() == kZonePacketBytes && LoadLittle<PacketType>(datagram, 0) == PacketType::kZones;
}

}  // namespace lookout::ouster
