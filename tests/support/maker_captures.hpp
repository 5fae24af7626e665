#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

#include "sensors/common/little_endian.hpp"
#include "sensors/common/maker.hpp"
#include "support/property.hpp"

// What the tests of every maker's decoder have in common. It needs no part of the pipeline.
namespace lookout {

using Payload = std::vector<std::byte>;

inline std::string WholeFile(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

struct DecodedCapture {
  std::vector<RayBatch> batches;
  std::vector<ImuSample> imu;
  std::size_t foreign = 0;
};

// Of a classic pcap of whole UDP datagrams over Ethernet.
inline DecodedCapture DecodeCapture(const std::filesystem::path& file, const Maker& maker,
                                    LidarDecoder& decoder) {
  constexpr std::size_t kFileHeaderBytes = 24;
  constexpr std::size_t kRecordHeaderBytes = 16;
  constexpr std::size_t kNetworkHeaderBytes = 42;
  const std::string content = WholeFile(file);
  DecodedCapture decoded;
  for (auto rest = std::as_bytes(std::span(content)).subspan(kFileHeaderBytes); !rest.empty();) {
    const auto [seconds, microseconds, size] = LoadLittle<std::array<std::uint32_t, 3>>(rest, 0);
    const auto payload = rest.subspan(kRecordHeaderBytes, size).subspan(kNetworkHeaderBytes);
    rest = rest.subspan(kRecordHeaderBytes + size);
    decoded.foreign += maker.classify(payload).kind == PacketTraits::Kind::kForeign ? 1 : 0;
    const Instant arrival(std::chrono::seconds{seconds} + std::chrono::microseconds{microseconds});
    std::ranges::copy(decoder.Decode(payload, arrival), std::back_inserter(decoded.batches));
    std::ranges::copy(decoder.imu_samples(), std::back_inserter(decoded.imu));
  }
  return decoded;
}

// Against the maker's own decode, a table of packet, block, channel, ring, x, y, z and intensity.
inline void ExpectReferencePoints(const std::vector<RayBatch>& batches, const std::filesystem::path& file,
                                  std::size_t channels, float tolerance_m) {
  std::string text = WholeFile(file);
  std::ranges::replace(text, ',', ' ');
  std::istringstream table(text.substr(text.find('\n')));
  std::size_t rows = 0;
  Point expected;
  for (std::size_t packet = 0, block = 0, channel = 0, ring = 0;
       table >> packet >> block >> channel >> ring >> expected.x_m >> expected.y_m >> expected.z_m >>
       expected.intensity;
       ++rows) {
    const std::size_t slot = block * channels + channel;
    const Point& point = batches.at(packet).points.at(slot);
    ASSERT_LE(std::hypot(point.x_m - expected.x_m, point.y_m - expected.y_m, point.z_m - expected.z_m),
              tolerance_m)
        << "row " << rows;
    ASSERT_EQ(point.intensity, expected.intensity) << "row " << rows;
    ASSERT_EQ(batches[packet].rings[slot], ring) << "row " << rows;
  }
  EXPECT_GT(rows, 1000U);
}

// What later stages rely on, whatever the packets were.
inline bool IsSane(const RayBatch& rays, const BeamLayout& beams) {
  for (std::size_t slot = 0; slot < rays.size(); ++slot) {
    const Aim& aim = rays.aims[slot];
    const bool is_unit = std::abs(std::hypot(aim.x, aim.y, aim.z) - 1) < 1e-4F;
    const bool is_timely = aim.before_s >= 0 && aim.before_s < 0.01F;
    if (aim.is_known() ? !is_unit || !is_timely : IsReturn(rays.points[slot])) return false;
    if (rays.rings[slot] >= beams.elevations_rad.size()) return false;
  }
  return rays.turn_start < rays.size() && rays.turn - rays.first_turn <= 1 && rays.time <= rays.arrival &&
         rays.turn_period > std::chrono::milliseconds(10) && rays.turn_period < std::chrono::seconds(1);
}

// Overwrites a few bytes, more often near the start, and sometimes changes the size.
inline Payload Damaged(Payload bytes) {
  const auto any_below = [](std::size_t end) {
    return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, end));
  };
  for (std::size_t count = any_below(4); count > 0; --count) {
    const std::size_t reach = any_below(2) == 0 ? std::min<std::size_t>(48, bytes.size()) : bytes.size();
    bytes[any_below(reach)] = static_cast<std::byte>(any_below(256));
  }
  if (any_below(8) == 0) bytes.resize(any_below(2 * bytes.size()));
  return {bytes.begin(),
          bytes.end()};  // With no spare capacity, so that a sanitizer sees a read past the end.
}

inline void ExpectToSurviveDamage(const Maker& maker, const DecoderOptions& options,
                                  const std::vector<Payload>& stream) {
  ExpectProperty([&] {
    const auto decoder = maker.make_decoder(options);
    Instant now;
    std::size_t not_side = 0;
    for (const Payload& sound : stream) {
      const Payload bytes = Damaged(sound);
      not_side += maker.classify(bytes).kind != PacketTraits::Kind::kSide ? 1 : 0;
      now += std::chrono::milliseconds(2);
      for (const RayBatch& rays : decoder->Decode(bytes, now)) RC_ASSERT(IsSane(rays, decoder->beams()));
      for (const ImuSample& sample : decoder->imu_samples()) RC_ASSERT(sample.time <= now);
    }
    const PacketCounts counts = decoder->Status(now).packets;
    RC_ASSERT(counts.decoded + counts.malformed + counts.wrong_model + counts.repeated >= not_side);
  });
}

}  // namespace lookout
