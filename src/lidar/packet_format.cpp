#include "lidar/packet_format.hpp"

namespace lookout {

bool IsDataPacket(std::span<const std::byte> datagram) {
  if (datagram.size() != kPacketBytes) return false;
  const RawPacket packet(datagram.first<kPacketBytes>());
  for (std::size_t block = 0; block < kBlocksPerPacket; ++block) {
    const auto below_first = static_cast<std::uint16_t>(kFirstBankFlag - packet.flag(block));
    if (below_first % kBankFlagStep != 0 || below_first / kBankFlagStep >= int{kMaxBanks}) return false;
    // Real sensors do send exactly one turn.
    if (packet.azimuth(block) > kAzimuthUnitsPerTurn) return false;
  }
  return true;
}

bool IsPositionPacket(std::span<const std::byte> datagram) {
  constexpr std::byte kLastPpsState{3};
  if (datagram.size() != kPositionPacketBytes) return false;
  std::uint32_t stamp_us = 0;
  std::memcpy(&stamp_us, &datagram[kPositionStampOffset], sizeof stamp_us);
  // A clock that is being steered may run a little past the hour.
  return stamp_us < kStampsPerHour + 1'000'000 && datagram[kPpsOffset] <= kLastPpsState;
}

}  // namespace lookout
