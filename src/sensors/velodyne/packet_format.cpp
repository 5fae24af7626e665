#include "sensors/velodyne/packet_format.hpp"

#include <algorithm>

#include "sensors/velodyne/packet_layout.hpp"

namespace lookout {

bool IsDataPacket(std::span<const std::byte> datagram) {
  if (datagram.size() != kPacketBytes) return false;
  const RawPacket packet(datagram.first<kPacketBytes>());
  for (std::size_t block = 0; block < kBlocksPerPacket; ++block) {
    const std::size_t bank = packet.bank(block);
    // Real sensors do send exactly one turn.
    if (bank >= kMaxBanks || packet.flag(block) != BankFlag(bank) ||
        packet.azimuth(block) > kAzimuthUnitsPerTurn) {
      return block >= LayoutOf(packet).used_blocks();
    }
  }
  return true;
}

bool IsPositionPacket(std::span<const std::byte> datagram) {
  constexpr std::byte kLastPpsState{3};
  if (datagram.size() != kPositionPacketBytes) return false;
  std::uint32_t stamp_us = 0;
  std::memcpy(&stamp_us, &datagram[kPositionStampOffset], sizeof stamp_us);
  // A clock that is being steered may run a little past the hour.
  return stamp_us < kStampsPerHour + 1'000'000 && datagram[kPpsOffset] <= kLastPpsState &&
         std::ranges::any_of(datagram, [](std::byte each) { return each != std::byte{0}; });
}

}  // namespace lookout
