#include <boost/crc.hpp>

#include "core/base/input_error.hpp"
#include "core/geometry/angles.hpp"
#include "sensors/livox/livox.hpp"
#include "support/maker_captures.hpp"
#include "support/real_data.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

// The wire format is spelled out again here, so that a slip in the decoder's constants shows.
Payload EmptyPacket(std::uint8_t type, Duration stamp) {
  const std::uint16_t size = std::array{60, 1380, 804, 996}[type];
  Payload bytes(size);
  StoreLittle(bytes, 1,
              std::array<std::uint16_t, 3>{size, 4750, static_cast<std::uint16_t>(type == 0 ? 1 : 96)});
  StoreLittle(bytes, 10, type);
  StoreLittle(bytes, 28, stamp.count());
  return bytes;
}

// Only point 1 has an echo: 5 m away, at (0, -4, 3).
Payload PointPacket(std::uint8_t type, Duration stamp = {}) {
  Payload bytes = EmptyPacket(type, stamp);
  const std::size_t record_bytes = (bytes.size() - 36) / 96;
  const auto record = std::span(bytes).subspan(36 + record_bytes, record_bytes);
  if (type == 1) StoreLittle(record, 0, std::array<std::int32_t, 3>{0, -4000, 3000});
  if (type == 2) StoreLittle(record, 0, std::array<std::int16_t, 3>{0, -400, 300});
  if (type == 3) StoreLittle(record, 0, std::array<std::uint16_t, 4>{5000, 0, 5313, 27000});
  record[record_bytes - 2] = std::byte{150};
  return bytes;
}

Payload ImuPacket(Duration stamp) {
  Payload bytes = EmptyPacket(0, stamp);
  StoreLittle(bytes, 36, std::array<float, 6>{0.1F, 0.2F, 0.3F, 0, 0, 1});
  boost::crc_32_type crc;
  crc.process_bytes(&bytes[28], 32);
  StoreLittle<std::uint32_t>(bytes, 24, crc.checksum());
  return bytes;
}

TEST(LivoxDecoder, EveryDataTypeGivesTheSameRays) {
  for (const std::uint8_t type : {1, 2, 3}) {
    SCOPED_TRACE(int{type});
    const auto decoder = Livox().make_decoder({});
    EXPECT_EQ(Livox().classify(PointPacket(type)).kind, PacketTraits::Kind::kRays);
    const auto batches = decoder->Decode(PointPacket(type), Instant(1h));
    ASSERT_EQ(batches.size(), 1U);
    const RayBatch& rays = batches.front();
    const Point& point = rays.points[1];
    EXPECT_LT(std::hypot(point.x_m, point.y_m + 4, point.z_m - 3), 1e-4);
    EXPECT_EQ(point.intensity, 150);
    const TimedRay ray = rays.RayAt(1, decoder->beams()).value();
    EXPECT_NEAR(ray.range_m.value(), 5, 1e-4);
    EXPECT_EQ(ray.time, Instant(1h - 470us));
    EXPECT_FALSE(IsReturn(rays.points[0]) || rays.aims[0].is_known());
    EXPECT_EQ(decoder->Status({}).model, "mid-360");
  }
}

TEST(LivoxDecoder, ASphericalRayWithoutAnEchoKeepsItsAim) {
  Payload packet = PointPacket(3);
  StoreLittle<std::uint32_t>(packet, 46, 0);
  const auto decoder = Livox().make_decoder({});
  const RayBatch& rays = decoder->Decode(packet, {}).front();
  EXPECT_FALSE(IsReturn(rays.points[1]));
  EXPECT_NEAR(rays.aims[1].y, -0.8, 1e-4);
}

TEST(LivoxDecoder, HasNominalRowsAndTakesNoCalibration) {
  const BeamLayout beams = Livox().stock_beams("mid-360").value();
  EXPECT_FALSE(beams.spins);
  EXPECT_NEAR(Degrees(beams.elevations_rad.front()), -7, 1e-4);
  EXPECT_NEAR(Degrees(beams.elevations_rad.back()), 52, 1e-4);
  EXPECT_THROW(Livox().parse_calibration("", "a.json", "mid-360"), InputError);
}

TEST(LivoxDecoder, CutsATurnAtEveryTenthOfASecond) {
  const auto decoder = Livox().make_decoder({});
  for (Duration stamp{}; stamp < 650ms; stamp += 480us) {
    const RayBatch& rays = decoder->Decode(PointPacket(1, stamp), Instant(1h + stamp)).front();
    for (int slot = 0; slot < 96; ++slot) ASSERT_EQ(rays.TurnOf(slot), (stamp + slot * 5us) / 100ms);
  }
}

TEST(LivoxDecoder, CountsLostAndRepeatedPacketsAndFollowsARestart) {
  const auto decoder = Livox().make_decoder({});
  for (const int number : {5000, 5001, 5001, 5005, 5003, 0, 1})
    decoder->Decode(PointPacket(1, number * 480us), {});
  const PacketCounts counts = decoder->Status({}).packets;
  EXPECT_EQ(counts.decoded, 5U);
  EXPECT_EQ(counts.lost, 3U);
  EXPECT_EQ(counts.repeated, 2U);
}

TEST(LivoxDecoder, RefusesAModelWithAnotherPointRate) {
  Payload packet = PointPacket(1);
  StoreLittle<std::uint16_t>(packet, 3, 2100);
  const auto decoder = Livox().make_decoder({});
  EXPECT_TRUE(decoder->Decode(packet, {}).empty());
  EXPECT_EQ(decoder->Status({}).refusal.cause, RefusedSender::Cause::kUnknownModel);
}

TEST(LivoxDecoder, GivesImuSamplesInSiUnitsUnlessTheirCrcIsWrong) {
  const auto decoder = Livox().make_decoder({});
  decoder->Decode(PointPacket(1), Instant(1h + 475us));
  Payload packet = ImuPacket(1ms);
  EXPECT_EQ(Livox().classify(packet).kind, PacketTraits::Kind::kSide);
  decoder->Decode(packet, Instant(1h + 3ms));
  ASSERT_EQ(decoder->imu_samples().size(), 1U);
  const ImuSample sample = decoder->imu_samples().front();
  EXPECT_EQ(sample.time, Instant(1h + 1ms));
  EXPECT_EQ(sample.rate_radps.z(), 0.3F);
  EXPECT_NEAR(sample.acceleration_mps2.z(), 9.807, 1e-3);

  packet[40] ^= std::byte{1};
  decoder->Decode(packet, Instant(1h + 8ms));
  EXPECT_TRUE(decoder->imu_samples().empty());
  EXPECT_EQ(decoder->Status({}).packets.malformed, 1U);
}

TEST(LivoxDecoder, CountsDamagedPacketsOrGivesSaneRays) {
  ExpectToSurviveDamage(
      Livox(), {},
      {PointPacket(1, 99'300us), ImuPacket(99ms), PointPacket(2, 99'780us), PointPacket(3, 100'260us)});
}

using RebuiltLivox = RealDataTest;

TEST_F(RebuiltLivox, GivesTheLoggedPointsToAMillimetre) {
  const auto decoder = Livox().make_decoder({});
  const DecodedCapture decoded = DecodeCapture(Data("makers/livox/mid360_desk.pcap"), Livox(), *decoder);
  ASSERT_EQ(decoded.batches.size(), 384U);
  EXPECT_EQ(decoded.foreign + decoder->Status({}).packets.lost, 0U);
  ExpectReferencePoints(decoded.batches, Data("makers/livox/mid360_desk.ref.csv"), 96, 0.001F);
}

}  // namespace
}  // namespace lookout
