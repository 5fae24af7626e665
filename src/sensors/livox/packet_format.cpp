#include "sensors/livox/packet_format.hpp"

#include <boost/crc.hpp>

namespace lookout::livox {

std::uint32_t CrcOf(std::span<const std::byte> packet) {
  boost::crc_32_type crc;
  crc.process_bytes(&packet[kStampOffset], packet.size() - kStampOffset);
  return crc.checksum();
}

std::optional<Packet> Packet::Parse(std::span<const std::byte> datagram) {
  if (datagram.size() < kRecordsOffset || datagram.front() != std::byte{0}) return std::nullopt;
  const Packet packet(datagram);
  const bool is_sound = packet.type() <= DataType::kSpherical &&
                        datagram.size() == PacketBytes(packet.type()) &&
                        LoadLittle<std::uint16_t>(datagram, kLengthOffset) == datagram.size() &&
                        LoadLittle<std::uint16_t>(datagram, kCountOffset) == RecordCount(packet.type());
  return is_sound ? std::optional(packet) : std::nullopt;
}

bool Packet::PassesCrc() const {
  const auto stated = LoadLittle<std::uint32_t>(bytes_, kCrcOffset);
  return stated == 0 || stated == CrcOf(bytes_);
}

}  // namespace lookout::livox
