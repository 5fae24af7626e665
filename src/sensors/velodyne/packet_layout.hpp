#pragma once

#include <cstddef>
#include <cstdint>

#include "sensors/velodyne/packet_format.hpp"

namespace lookout {

// How a model spreads its banks of 32 channels over the blocks of a packet.
enum class Framing : std::uint8_t {
  kUnknown,
  kOneBank,
  kTwoBanks,
  kFourBanks,
  kUnevenBanks,  // The upper bank fires three times for each firing of the lower. There is no stamp.
};

// A step is the run of blocks that share one azimuth: every bank, and both echoes in dual return.
struct PacketLayout {
  Framing framing = Framing::kOneBank;
  bool dual_return = false;

  [[nodiscard]] constexpr std::size_t blocks_per_step() const {
    const std::size_t banks = framing == Framing::kFourBanks ? 4 : framing == Framing::kTwoBanks ? 2 : 1;
    return dual_return ? 2 * banks : banks;
  }
  [[nodiscard]] constexpr std::size_t step_count() const { return kBlocksPerPacket / blocks_per_step(); }
  [[nodiscard]] constexpr std::size_t used_blocks() const { return step_count() * blocks_per_step(); }

  // How many blocks before this one the other echo of its firing lies; 0 if this one has the first.
  [[nodiscard]] constexpr std::size_t EchoLag(std::size_t block) const {
    if (!dual_return) return 0;
    return block & (framing == Framing::kTwoBanks ? 2U : 1U);
  }

  // Uneven banks may also come in another phase.
  [[nodiscard]] constexpr std::size_t BankOf(std::size_t block) const {
    switch (framing) {
      case Framing::kTwoBanks:
        return block % 2;
      case Framing::kFourBanks:
        return (dual_return ? block / 2 : block) % 4;
      case Framing::kUnevenBanks:
        return block % 4 == 0 ? 1 : 0;
      default:
        return 0;
    }
  }

  [[nodiscard]] constexpr bool has_stamp() const { return framing != Framing::kUnevenBanks; }
  // An HDL-64E sends its status in the place of the return mode and the product.
  [[nodiscard]] constexpr bool has_product() const { return has_stamp() && framing != Framing::kTwoBanks; }

  bool operator==(const PacketLayout&) const = default;
};

// What the flags and azimuths of a data packet show.
PacketLayout LayoutOf(const RawPacket& packet);

}  // namespace lookout
