#include "sensors/velodyne/packet_layout.hpp"

namespace lookout {
namespace {

bool HasBanksOf(const RawPacket& packet, const PacketLayout& layout) {
  for (std::size_t block = 0; block < layout.used_blocks(); ++block) {
    if (packet.flag(block) != BankFlag(layout.BankOf(block))) return false;
  }
  return true;
}

bool EchoesShareAzimuths(const RawPacket& packet, Framing framing) {
  const PacketLayout dual{framing, true};
  for (std::size_t block = 0; block < kBlocksPerPacket; ++block) {
    if (packet.azimuth(block) != packet.azimuth(block - dual.EchoLag(block))) return false;
  }
  return true;
}

bool HasUnevenBanks(const RawPacket& packet) {
  std::size_t lower_blocks = 0;
  for (std::size_t block = 0; block < kBlocksPerPacket; ++block) {
    if (packet.bank(block) > 1) return false;
    lower_blocks += packet.bank(block);
  }
  return lower_blocks == kBlocksPerPacket / 4;
}

}  // namespace

PacketLayout LayoutOf(const RawPacket& packet) {
  using enum Framing;
  const bool says_dual = packet.return_mode() == ReturnMode::kDual;
  // Early HDL-32E firmware has something else in the place of the return mode.
  if (HasBanksOf(packet, {kOneBank})) return {kOneBank, says_dual && EchoesShareAzimuths(packet, kOneBank)};
  if (HasBanksOf(packet, {kFourBanks})) return {kFourBanks};
  if (says_dual && HasBanksOf(packet, {kFourBanks, true})) return {kFourBanks, true};
  if (HasBanksOf(packet, {kTwoBanks})) return {kTwoBanks, EchoesShareAzimuths(packet, kTwoBanks)};
  return {HasUnevenBanks(packet) ? kUnevenBanks : kUnknown};
}

}  // namespace lookout
