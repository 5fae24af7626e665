#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace lookout::ouster {

constexpr std::size_t kColumnsPerPacket = 16;
constexpr std::size_t kMaxColumnsPerFrame = 4096;
constexpr std::array<std::size_t, 4> kBeamCounts{16, 32, 64, 128};

// The header and the footer of all packets but the legacy ones.
constexpr std::size_t kHeaderBytes = 32;
constexpr std::size_t kFooterBytes = 32;
enum class PacketType : std::uint8_t { kLidar = 1, kImu = 2, kZones = 3 };

// Within a column, which begins with its stamp.
constexpr std::size_t kColumnIndexOffset = 8;
constexpr std::size_t kColumnStatusOffset = 10;

// What lies round the pixels of a lidar packet.
struct Envelope {
  std::size_t header_bytes;  // The footer is as long.
  std::size_t pixels_offset;
  std::size_t column_footer_bytes;

  [[nodiscard]] constexpr std::size_t ColumnBytes(std::size_t pixel_bytes) const {
    return pixels_offset + pixel_bytes + column_footer_bytes;
  }
  // `pixel_bytes` are those of a whole column.
  [[nodiscard]] constexpr std::size_t PacketBytes(std::size_t pixel_bytes) const {
    return 2 * header_bytes + kColumnsPerPacket * ColumnBytes(pixel_bytes);
  }
};

constexpr Envelope kEnvelope{kHeaderBytes, 12, 0};
constexpr Envelope kLegacyEnvelope{0, 16, 4};

struct HeaderLayout {
  std::size_t frame_offset;
  std::size_t initialization_offset;  // Of 24 bits.
  std::size_t serial_offset;          // Of 40 bits.
};

constexpr HeaderLayout kStandardHeader{2, 4, 7};
constexpr HeaderLayout kFusaHeader{4, 1, 11};

// One value of `udp_profile_lidar`. A pixel begins with its range.
struct Profile {
  std::string_view name;
  std::size_t pixel_bytes;
  std::uint32_t range_mask;
  float range_unit_m;
  std::size_t reflectivity_offset;
  std::size_t echoes = 1;  // The fields of the second lie kEchoBytes after those of the first.
  bool is_legacy = false;

  [[nodiscard]] constexpr const Envelope& envelope() const { return is_legacy ? kLegacyEnvelope : kEnvelope; }
};

constexpr std::size_t kEchoBytes = 4;

inline constexpr std::array kProfiles{
    Profile{"LEGACY", 12, 0xFFFFF, 0.001F, 4, 1, true},
    Profile{"RNG19_RFL8_SIG16_NIR16", 12, 0x7FFFF, 0.001F, 4},
    Profile{"RNG19_RFL8_SIG16_NIR16_DUAL", 16, 0x7FFFF, 0.001F, 3, 2},
    Profile{"RNG15_RFL8_NIR8", 4, 0x7FFF, 0.008F, 2},
    Profile{"RNG15_RFL8_NIR8_DUAL", 8, 0x7FFF, 0.008F, 2, 2},
};

// Which unit sent a packet, and under which settings: the id changes whenever they do.
struct Identity {
  std::uint64_t serial = 0;
  std::uint32_t initialization_id = 0;

  // Of a packet that has a header.
  static Identity Of(std::span<const std::byte> packet, const HeaderLayout& header);
};

// A lidar packet as far as it can be read without metadata. It borrows the datagram.
class LidarPacket {
 public:
  // None unless the size is that of some profile, and the valid columns, at least one, are numbered in order.
  static std::optional<LidarPacket> Parse(std::span<const std::byte> datagram);

  [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }
  [[nodiscard]] bool is_valid(std::size_t column) const { return (valid_bits_ >> column & 1U) != 0; }
  [[nodiscard]] std::size_t first_valid() const;
  [[nodiscard]] std::size_t last_valid() const;

  // Of column 0, within the frame.
  [[nodiscard]] std::size_t first_index() const { return first_index_; }

  [[nodiscard]] std::uint16_t Frame(const HeaderLayout& header) const;
  [[nodiscard]] std::uint64_t StampNs(std::size_t column) const;

  // At least four more bytes of the packet follow them.
  [[nodiscard]] const std::byte* Pixels(std::size_t column) const {
    return Column(column).data() + envelope_->pixels_offset;
  }

  // Legacy packets only: whether the encoder's angles are those of a frame of so many columns.
  [[nodiscard]] bool EncoderFits(std::size_t columns_per_frame) const;

 private:
  LidarPacket(std::span<const std::byte> bytes, const Envelope& envelope)
      : bytes_(bytes),
        envelope_(&envelope),
        column_bytes_((bytes.size() - 2 * envelope.header_bytes) / kColumnsPerPacket) {}

  [[nodiscard]] bool is_legacy() const { return envelope_->header_bytes == 0; }
  [[nodiscard]] std::span<const std::byte> Column(std::size_t column) const {
    return bytes_.subspan(envelope_->header_bytes + column * column_bytes_, column_bytes_);
  }
  bool FindValidColumns();

  std::span<const std::byte> bytes_;
  const Envelope* envelope_;
  std::size_t column_bytes_;
  std::size_t first_index_ = 0;
  std::uint32_t valid_bits_ = 0;
};

// The sensor's own zone monitor reports in these. They are not read.
bool IsZonePacket(std::span<const std::byte> datagram);

}  // namespace lookout::ouster
