#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "sensors/common/maker.hpp"

namespace lookout {

class YamlMap;

constexpr std::uint16_t kDefaultLidarPort = 2368;

std::span<const Maker* const> Makers();

// Of all makers.
std::vector<std::string_view> KnownLidarModels();

struct ClassifiedPacket : PacketTraits {
  const Maker* maker = nullptr;  // Null if it is foreign.
};

ClassifiedPacket ClassifyPacket(std::span<const std::byte> datagram);

inline bool HoldsRays(std::span<const std::byte> datagram) {
  return ClassifyPacket(datagram).kind == PacketTraits::Kind::kRays;
}

inline bool IsSidePacket(std::span<const std::byte> datagram) {
  return ClassifyPacket(datagram).kind == PacketTraits::Kind::kSide;
}

// Null if the options leave it open.
const Maker* MakerFor(const DecoderOptions& options);

// None for an unknown model, and for one whose units all differ.
std::optional<BeamLayout> StockBeams(const std::string& model);

// A decoder for whichever maker's packets come, unless the options name one.
std::unique_ptr<LidarDecoder> MakeLidarDecoder(const DecoderOptions& options);

// The keys `model` and `calibration` of one lidar.
DecoderOptions ReadDecoderOptions(YamlMap& lidar);

}  // namespace lookout
