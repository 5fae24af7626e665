#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "core/base/time.hpp"
#include "sensors/common/little_endian.hpp"

namespace lookout::livox {

constexpr std::size_t kPointsPerPacket = 96;

constexpr std::size_t kLengthOffset = 1;
constexpr std::size_t kSpanOffset = 3;
constexpr std::size_t kCountOffset = 5;
constexpr std::size_t kCounterOffset = 7;
constexpr std::size_t kTypeOffset = 10;
constexpr std::size_t kCrcOffset = 24;
constexpr std::size_t kStampOffset = 28;
constexpr std::size_t kRecordsOffset = 36;
constexpr Duration kSpanUnit{100};

enum class DataType : std::uint8_t { kImu, kMillimetres, kCentimetres, kSpherical };

// A point's record ends with its reflectivity and its tag.
constexpr std::size_t RecordBytes(DataType type) {
  return std::array<std::size_t, 4>{24, 14, 8, 10}[static_cast<std::size_t>(type)];
}
constexpr std::size_t RecordCount(DataType type) { return type == DataType::kImu ? 1 : kPointsPerPacket; }
constexpr std::size_t PacketBytes(DataType type) {
  return kRecordsOffset + RecordCount(type) * RecordBytes(type);
}

// Of the stamp and the records.
std::uint32_t CrcOf(std::span<const std::byte> packet);

// It borrows the datagram. Once one exists, all its records are safe to read.
class Packet {
 public:
  static std::optional<Packet> Parse(std::span<const std::byte> datagram);

  [[nodiscard]] DataType type() const { return LoadLittle<DataType>(bytes_, kTypeOffset); }
  [[nodiscard]] std::span<const std::byte> records() const { return bytes_.subspan(kRecordsOffset); }

  // Of the first record.
  [[nodiscard]] std::uint64_t stamp_ns() const { return LoadLittle<std::uint64_t>(bytes_, kStampOffset); }

  // From the first point to the last.
  [[nodiscard]] Duration span() const { return kSpanUnit * LoadLittle<std::uint16_t>(bytes_, kSpanOffset); }

  // Some firmware leaves the CRC of point packets at 0, which passes.
  [[nodiscard]] bool PassesCrc() const;

 private:
  explicit Packet(std::span<const std::byte> bytes) : bytes_(bytes) {}

  std::span<const std::byte> bytes_;
};

}  // namespace lookout::livox
