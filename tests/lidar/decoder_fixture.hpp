#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "lidar/packet_decoder.hpp"
#include "support/packet_source.hpp"

namespace lookout {

// A sensor wired to a decoder.
struct DecoderRig {
  void Give(const RawPacket& packet) { Keep(decoder.Decode(packet.bytes(), sensor.now)); }
  void Send(int packets) {
    for (int i = 0; i < packets; ++i) Give(sensor.Next());
  }
  void Lose(int packets) {
    for (int i = 0; i < packets; ++i) sensor.Next();
  }
  void Finish() { Keep(decoder.Finish()); }
  void Keep(std::span<const DecodedPacket> ready) {
    decoded.insert(decoded.end(), ready.begin(), ready.end());
  }

  [[nodiscard]] const PacketCounts& counts() const { return decoder.counts(); }
  [[nodiscard]] std::string_view model_name() const {
    return decoder.model() != nullptr ? decoder.model()->name : "none";
  }

  PacketSource sensor;
  PacketDecoder decoder{DecoderOptions{}};
  std::vector<DecodedPacket> decoded;
};

class DecoderTest : public testing::Test, protected DecoderRig {};

inline long CountReturns(const DecodedPacket& packet) {
  return std::ranges::count_if(packet.points, IsReturn);
}

}  // namespace lookout
