#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

// The MCAP container, as specified at https://mcap.dev/spec.
namespace lookout {

constexpr std::string_view kMcapMagic = "\x89MCAP0\r\n";

// The most that one message or one unpacked chunk may take. Writers make chunks of about 1 MiB.
constexpr std::uint64_t kMaxMcapRecordBytes = std::uint64_t{256} << 20;

enum class McapOpcode : std::uint8_t {
  kNone = 0x00,
  kHeader = 0x01,
  kFooter = 0x02,
  kSchema = 0x03,
  kChannel = 0x04,
  kMessage = 0x05,
  kChunk = 0x06,
  kMessageIndex = 0x07,
  kChunkIndex = 0x08,
  kStatistics = 0x0B,
  kSummaryOffset = 0x0E,
  kDataEnd = 0x0F,
};

std::uint32_t McapCrc(std::span<const std::byte> bytes);

}  // namespace lookout
