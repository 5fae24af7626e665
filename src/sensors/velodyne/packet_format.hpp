#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "core/rays/lidar_decoder.hpp"
#include "sensors/common/sensor_clock.hpp"

namespace lookout {

// A Velodyne data packet is 12 blocks of {flag, azimuth, 32 x {distance, intensity}} and then {stamp, return
// mode, product}. Fields are little-endian and not aligned.
static_assert(std::endian::native == std::endian::little);

constexpr std::uint16_t kDataPort = 2368;
constexpr std::size_t kPacketBytes = 1206;
constexpr std::size_t kBlocksPerPacket = 12;
constexpr std::size_t kChannelsPerBlock = 32;
constexpr std::size_t kSlotsPerPacket = kBlocksPerPacket * kChannelsPerBlock;  // At 32 x block + channel.

constexpr std::size_t kBlockBytes = 100;
constexpr std::size_t kAzimuthOffset = 2;  // Within a block.
constexpr std::size_t kReturnsOffset = 4;  // Within a block.
constexpr std::size_t kReturnBytes = 3;
constexpr std::size_t kStampOffset = 1200;
constexpr std::size_t kReturnModeOffset = 1204;
constexpr std::size_t kProductOffset = 1205;

// A block of lasers 0 to 31. Each further bank of 32 has a flag that is one step lower.
constexpr std::uint16_t kFirstBankFlag = 0xEEFF;
constexpr std::uint16_t kBankFlagStep = 0x1100;
constexpr std::size_t kMaxBanks = 4;
constexpr std::uint16_t BankFlag(std::size_t bank) { return kFirstBankFlag - bank * kBankFlagStep; }

constexpr int kAzimuthUnitsPerTurn = 36000;  // Hundredths of a degree, clockwise seen from above.
constexpr int kAzimuthUnitsPerDegree = 100;

// In dual return, each firing is sent twice with one azimuth: the last echo, then the strongest.
constexpr std::uint8_t kFirstReturnModeCode = 0x37;  // The others follow in the order of ReturnMode.

// The bytes of one data packet, by field.
class RawPacket {
 public:
  // No returns, at azimuth 0.
  RawPacket() {
    for (std::size_t block = 0; block < kBlocksPerPacket; ++block) set_flag(block, kFirstBankFlag);
  }
  explicit RawPacket(std::span<const std::byte> payload) {
    std::memcpy(bytes_.data(), payload.data(), std::min(payload.size(), kPacketBytes));
  }

  [[nodiscard]] std::span<const std::byte, kPacketBytes> bytes() const { return bytes_; }

  [[nodiscard]] std::uint16_t flag(std::size_t block) const {
    return Get<std::uint16_t>(block * kBlockBytes);
  }
  [[nodiscard]] std::size_t bank(std::size_t block) const {
    return static_cast<std::uint16_t>(kFirstBankFlag - flag(block)) / kBankFlagStep;
  }
  [[nodiscard]] std::uint16_t azimuth(std::size_t block) const {
    return Get<std::uint16_t>(block * kBlockBytes + kAzimuthOffset);
  }
  [[nodiscard]] std::uint32_t stamp_us() const { return Get<std::uint32_t>(kStampOffset); }
  [[nodiscard]] ReturnMode return_mode() const {
    return static_cast<ReturnMode>(Get<std::uint8_t>(kReturnModeOffset) - kFirstReturnModeCode);
  }
  [[nodiscard]] std::uint8_t product() const { return Get<std::uint8_t>(kProductOffset); }

  void set_flag(std::size_t block, std::uint16_t flag) { Put(block * kBlockBytes, flag); }
  void set_azimuth(std::size_t block, std::uint16_t units) {
    Put(block * kBlockBytes + kAzimuthOffset, units);
  }
  // `distance` is in the model's unit; 0 is no return.
  void set_return(std::size_t block, std::size_t channel, std::uint16_t distance, std::uint8_t intensity) {
    const std::size_t offset = block * kBlockBytes + kReturnsOffset + channel * kReturnBytes;
    Put(offset, distance);
    Put(offset + sizeof distance, intensity);
  }
  // The time of the packet's first firing.
  void set_stamp_us(std::uint32_t stamp_us) { Put(kStampOffset, stamp_us); }
  void set_return_mode(ReturnMode mode) {
    Put<std::uint8_t>(kReturnModeOffset, kFirstReturnModeCode + static_cast<std::uint8_t>(mode));
  }
  void set_product(std::uint8_t product) { Put(kProductOffset, product); }

 private:
  template <typename Field>
  [[nodiscard]] Field Get(std::size_t offset) const {
    Field field;
    std::memcpy(&field, &bytes_[offset], sizeof field);
    return field;
  }
  template <typename Field>
  void Put(std::size_t offset, Field field) {
    std::memcpy(&bytes_[offset], &field, sizeof field);
  }

  std::array<std::byte, kPacketBytes> bytes_{};
};

// Whether this has the size, the flags and the azimuths of a data packet of any Velodyne.
bool IsDataPacket(std::span<const std::byte> datagram);

// A position packet tells of the sensor's GPS input. It is sent with no receiver attached too.
constexpr std::uint16_t kPositionPort = 8308;
constexpr std::size_t kPositionPacketBytes = 512;
constexpr std::size_t kPositionStampOffset = 198;
constexpr std::size_t kPpsOffset = 202;

// It has no signature: this goes by its size, a possible stamp and PPS state, and its not being blank.
bool IsPositionPacket(std::span<const std::byte> datagram);

}  // namespace lookout
