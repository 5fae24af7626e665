#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/base/input_error.hpp"
#include "core/geometry/angles.hpp"
#include "sensors/ouster/ouster.hpp"
#include "support/maker_captures.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using Cause = RefusedSender::Cause;
using PacketKind = PacketTraits::Kind;

// The wire format is spelled out again here, so that a slip in the decoder's tables shows.
struct Wire {
  std::string profile;
  std::size_t pixel_bytes;
  std::uint32_t unit_mm;
  std::size_t reflectivity_offset;
  std::uint32_t flag;  // The lowest bit above the range.
};

const Wire kLegacyWire{"LEGACY", 12, 1, 4, 1U << 20};
const Wire kSingleWire{"RNG19_RFL8_SIG16_NIR16", 12, 1, 4, 1U << 19};
const Wire kDualWire{"RNG19_RFL8_SIG16_NIR16_DUAL", 16, 1, 3, 1U << 19};
const std::array kWires{kLegacyWire,
                        kSingleWire,
                        kDualWire,
                        Wire{"RNG15_RFL8_NIR8", 4, 8, 2, 1U << 15},
                        Wire{"RNG15_RFL8_NIR8_DUAL", 8, 8, 2, 1U << 15},
                        Wire{"FUSA_RNG15_RFL8_NIR8_DUAL", 8, 8, 2, 1U << 15}};

// A unit with 16 beams from 15 degrees down to -15, each 3 degrees ahead of the head. Channel 0 has no echo,
// channel 1 two that differ, channel 2 two that are equal, and the rest one.
struct TestUnit {
  Wire wire = kSingleWire;
  std::uint32_t columns = 1024;
  std::uint32_t rate_hz = 10;
  std::uint64_t serial = 992'200'000'001;
  std::uint32_t initialization_id = 77;
  std::array<std::uint32_t, 2> window{0, 1023};

  [[nodiscard]] std::string Json() const {
    return fmt::format(
        R"({{"prod_line": "OS-1-16", "prod_sn": "{}", "initialization_id": {}, "lidar_mode": "{}x{}",
        "beam_altitude_angles": [15, 13, 11, 9, 7, 5, 3, 1, -1, -3, -5, -7, -9, -11, -13, -15],
        "beam_azimuth_angles": [{}], "lidar_origin_to_beam_origin_mm": 16,
        "data_format": {{"udp_profile_lidar": "{}", "column_window": [{}]}}}})",
        serial, initialization_id, columns, rate_hz, fmt::join(std::vector(16, 3), ","), wire.profile,
        fmt::join(window, ","));
  }

  [[nodiscard]] DecoderOptions Options() const {
    return {.calibration = Ouster().parse_calibration(Json(), "a.json", "")};
  }
  [[nodiscard]] std::unique_ptr<LidarDecoder> Decoder() const { return Ouster().make_decoder(Options()); }

  [[nodiscard]] std::uint64_t StampNs(std::uint64_t column) const {
    return column * 1'000'000'000 / (columns * rate_hz);
  }
  [[nodiscard]] Instant Arrival(std::uint32_t number) const {
    return Instant(1h + Duration(StampNs(16 * number + 15)));
  }

  [[nodiscard]] Payload Packet(std::uint32_t number, std::uint32_t valid_bits = 0xFFFF) const {
    const bool is_legacy = wire.profile == "LEGACY";
    const std::size_t header = is_legacy ? 0 : 32;
    const std::size_t column_bytes = (is_legacy ? 20 : 12) + 16 * wire.pixel_bytes;
    Payload bytes(2 * header + 16 * column_bytes);
    const std::uint16_t frame = 65535 + 16 * number / columns;
    if (!is_legacy) WriteHeader(bytes, 1, frame);
    for (std::uint32_t i = 0; i < 16; ++i) {
      if ((valid_bits >> i & 1U) == 0) continue;
      const auto column = std::span(bytes).subspan(header + i * column_bytes, column_bytes);
      const std::uint16_t index = (16 * number + i) % columns;
      StoreLittle(column, 0, StampNs(16 * number + i));
      StoreLittle(column, 8, index);
      StoreLittle<std::uint16_t>(column, 10, is_legacy ? frame : 1);
      if (is_legacy) {
        StoreLittle<std::uint32_t>(column, 12, index * 90112 / columns);
        StoreLittle<std::int32_t>(column.last(4), 0, -1);
      }
      WritePixels(column.subspan(is_legacy ? 16 : 12));
    }
    return bytes;
  }

  void WriteHeader(std::span<std::byte> bytes, std::uint8_t type, std::uint16_t frame) const {
    const bool is_fusa = wire.profile.starts_with("FUSA");
    StoreLittle(bytes, 0, type);
    StoreLittle(bytes, is_fusa ? 1 : 4, initialization_id);
    StoreLittle(bytes, is_fusa ? 4 : 2, frame);
    StoreLittle(bytes, is_fusa ? 11 : 7, serial);
  }

  void WritePixels(std::span<std::byte> pixels) const {
    const auto write = [&](std::size_t channel, std::size_t echo, std::uint32_t range_mm) {
      const auto fields = pixels.subspan(channel * wire.pixel_bytes + 4 * echo);
      StoreLittle(fields, 0, range_mm / wire.unit_mm | wire.flag);
      StoreLittle<std::uint8_t>(fields, wire.reflectivity_offset, 200 + echo);
    };
    for (std::size_t channel = 0; channel < 16; ++channel) write(channel, 0, channel == 0 ? 0 : 10'016);
    if (!wire.profile.ends_with("DUAL")) return;
    write(1, 1, 20'016);
    write(2, 1, 10'016);
  }

  [[nodiscard]] Payload ImuPacket() const {
    Payload bytes(32 + 100 + 3 * 36 + 32);
    WriteHeader(bytes, 2, 0);
    for (std::size_t i = 0; i < 3; ++i) {
      StoreLittle<std::uint64_t>(bytes, 132 + 36 * i, 2'000'000 * (i + 1));
      StoreLittle<std::uint16_t>(bytes, 142 + 36 * i, i == 1 ? 0 : 1);
      StoreLittle(bytes, 144 + 36 * i, std::array<float, 6>{0, 0, 9.8F, 0.5F, 0, 0});
    }
    return bytes;
  }
};

Payload LegacyImuPacket(std::uint64_t stamp_ns) {
  Payload bytes(48);
  StoreLittle(bytes, 0, std::array{stamp_ns, stamp_ns, stamp_ns});
  StoreLittle(bytes, 24, std::array<float, 6>{0, 0, 1, 0, 90, 0});
  return bytes;
}

PacketCounts CountsAfter(const TestUnit& unit, const std::vector<std::uint32_t>& numbers) {
  const auto decoder = unit.Decoder();
  for (const std::uint32_t number : numbers) decoder->Decode(unit.Packet(number), unit.Arrival(number));
  return decoder->Status({}).packets;
}

TEST(OusterDecoder, EveryProfileGivesTheSameRays) {
  for (const Wire& wire : kWires) {
    SCOPED_TRACE(wire.profile);
    const TestUnit unit{.wire = wire};
    const auto decoder = unit.Decoder();
    const Payload packet = unit.Packet(48);  // It begins with the head looking to the right.
    EXPECT_EQ(Ouster().classify(packet).kind, PacketKind::kRays);
    const auto batches = decoder->Decode(packet, unit.Arrival(48));
    ASSERT_EQ(batches.size(), 1U);
    const RayBatch& rays = batches.front();
    const Point& point = rays.points[15];
    const float level_m = 10 * std::cos(Radians(15.0F));
    EXPECT_NEAR(point.x_m, -level_m * std::sin(Radians(3.0F)), 1e-4);
    EXPECT_NEAR(point.y_m, -level_m * std::cos(Radians(3.0F)) - 0.016, 1e-4);
    EXPECT_NEAR(point.z_m, 0.03618 - 10 * std::sin(Radians(15.0F)), 1e-4);
    EXPECT_EQ(point.intensity, 200);
    EXPECT_EQ(rays.rings[15], 0);
    EXPECT_NEAR(rays.azimuths.first_rad, Radians(90.0), 1e-5);
    EXPECT_NEAR(rays.aims[15].before_s, 15 / 10240.0, 1e-6);
    const TimedRay ray = rays.RayAt(15, decoder->beams()).value();
    EXPECT_NEAR((ray.origin_m + *ray.range_m * ray.direction).z(), point.z_m, 1e-4);

    EXPECT_FALSE(IsReturn(rays.points[0]));
    EXPECT_NEAR(rays.aims[0].z, std::sin(Radians(15.0F)), 1e-6);
    ASSERT_EQ(rays.size(), wire.profile.ends_with("DUAL") ? 512U : 256U);
    if (rays.size() == 256) continue;
    EXPECT_NEAR(rays.RayAt(257, decoder->beams()).value().range_m.value(), 20.016, 0.002);
    EXPECT_EQ(rays.points[257].intensity, 201);
    for (const std::size_t slot : {256, 258, 259})
      EXPECT_FALSE(rays.aims[slot].is_known() || IsReturn(rays.points[slot]));
  }
}

TEST(OusterDecoder, InvalidColumnsAreNoRays) {
  const TestUnit unit;
  const auto decoder = unit.Decoder();
  decoder->Decode(unit.Packet(0), unit.Arrival(0));
  const RayBatch& rays = decoder->Decode(unit.Packet(1, 0x00F0), unit.Arrival(1)).front();
  for (std::size_t column = 0; column < 16; ++column) {
    EXPECT_EQ(rays.aims[16 * column + 5].is_known(), column / 4 == 1);
    EXPECT_EQ(IsReturn(rays.points[16 * column + 5]), column / 4 == 1);
  }
}

TEST(OusterDecoder, FramesAreTurnsAndArrivalJitterIsRemoved) {
  const TestUnit unit{.rate_hz = 20};
  const auto decoder = unit.Decoder();
  for (std::uint32_t number = 0; number < 140; ++number) {
    const RayBatch& rays =
        decoder->Decode(unit.Packet(number), unit.Arrival(number) + number % 3 * 200us).front();
    ASSERT_EQ(rays.TurnOf(0), number / 64);
    ASSERT_EQ(rays.first_index, number * 256);
    ASSERT_LT(std::chrono::abs(rays.time - unit.Arrival(number)), 2us);
    ASSERT_LT(std::chrono::abs(rays.turn_period - 50ms), 10us);
  }
  EXPECT_EQ(decoder->Status({}).model, "os1-16");
}

TEST(OusterDecoder, CountsLostAndRepeatedPacketsButNotThoseOutsideTheWindow) {
  const PacketCounts counts = CountsAfter({}, {60, 61, 61, 66, 63, 67});
  EXPECT_EQ(counts.lost, 4U);
  EXPECT_EQ(counts.repeated, 2U);
  EXPECT_EQ(CountsAfter({.window = {16, 50}}, {1, 2, 3, 65, 67}).lost, 1U);
  EXPECT_EQ(CountsAfter({.window = {1000, 20}}, {62, 63, 64, 65, 126, 128}).lost, 1U);
}

TEST(OusterDecoder, FollowsALegacySensorThroughARestart) {
  const PacketCounts counts = CountsAfter({.wire = kLegacyWire}, {6400, 6401, 0, 1});
  EXPECT_EQ(counts.decoded, 4U);
  EXPECT_EQ(counts.lost, 0U);
}

TEST(OusterDecoder, RefusesWithoutMetadata) {
  const auto decoder = Ouster().make_decoder({});
  EXPECT_TRUE(decoder->Decode(TestUnit().Packet(0), {}).empty());
  EXPECT_EQ(decoder->Status({}).packets.wrong_model, 1U);
  EXPECT_EQ(decoder->Status({}).refusal.cause, Cause::kNoCalibration);
}

TEST(OusterDecoder, RefusesMetadataOfAnotherUnitModeOrProfile) {
  const auto expect_refusal = [](const TestUnit& described, const TestUnit& sender,
                                 const std::string& words) {
    const auto decoder = described.Decoder();
    for (std::uint32_t number = 0; number < 128; ++number)
      ASSERT_TRUE(decoder->Decode(sender.Packet(number), sender.Arrival(number)).empty()) << words;
    EXPECT_EQ(decoder->Status({}).refusal.cause, Cause::kOtherCalibration);
    EXPECT_THAT(decoder->Status({}).refusal.InWords(), HasSubstr(words));
  };
  expect_refusal({}, {.serial = 5}, "serial");
  expect_refusal({}, {.initialization_id = 78}, "change of settings");
  expect_refusal({}, {.wire = kDualWire}, "profile");
  expect_refusal({}, {.wire = kLegacyWire}, "profile");
  expect_refusal({}, {.columns = 512}, "mode");
  expect_refusal({.wire = kLegacyWire}, {.wire = kLegacyWire, .columns = 512, .rate_hz = 20}, "mode");
}

TEST(OusterDecoder, GivesLegacyImuSamplesInSiUnitsOnTheClockOfTheRays) {
  const TestUnit unit;
  const auto decoder = unit.Decoder();
  decoder->Decode(unit.Packet(0), unit.Arrival(0));
  const Payload packet = LegacyImuPacket(1'000'000);
  EXPECT_EQ(Ouster().classify(packet).kind, PacketKind::kSide);
  decoder->Decode(packet, Instant(1h + 5ms));
  ASSERT_EQ(decoder->imu_samples().size(), 1U);
  const ImuSample sample = decoder->imu_samples().front();
  EXPECT_NEAR(sample.acceleration_mps2.z(), 9.807, 1e-3);
  EXPECT_NEAR(sample.rate_radps.y(), Radians(90.0), 1e-6);
  EXPECT_LT(std::chrono::abs(sample.time - Instant(1h + 1ms)), 2us);
  decoder->Decode(unit.Packet(1), unit.Arrival(1));
  EXPECT_TRUE(decoder->imu_samples().empty());
}

TEST(OusterDecoder, GivesTheValidSamplesOfItsOwnUnitsNewImuPackets) {
  const auto decoder = TestUnit().Decoder();
  decoder->Decode(TestUnit().ImuPacket(), Instant(1h));
  const auto samples = decoder->imu_samples();
  ASSERT_EQ(samples.size(), 2U);
  EXPECT_EQ(samples[1].time - samples[0].time, 4ms);
  EXPECT_EQ(samples[0].acceleration_mps2.z(), 9.8F);
  EXPECT_EQ(samples[0].rate_radps.x(), 0.5F);
  decoder->Decode(TestUnit{.serial = 5}.ImuPacket(), Instant(1h));
  EXPECT_TRUE(decoder->imu_samples().empty());
}

TEST(OusterDecoder, ClaimsNoFillerAndNothingOfAVelodynesSize) {
  for (const std::size_t size : {0, 48, 512, 1206, 3392, 8448}) {
    for (const int filler : {0, 1, 2, 0x41, 0xFF}) {
      EXPECT_EQ(Ouster().classify(Payload(size, std::byte(filler))).kind, PacketKind::kForeign)
          << size << " of " << filler;
    }
  }
}

TEST(OusterDecoder, CountsDamagedPacketsOrGivesSaneRays) {
  for (const Wire& wire : {kLegacyWire, kDualWire}) {
    const TestUnit unit{.wire = wire};
    ExpectToSurviveDamage(
        Ouster(), unit.Options(),
        {unit.Packet(62), LegacyImuPacket(5), unit.Packet(63, 1), unit.ImuPacket(), unit.Packet(64)});
  }
}

TEST(OusterMetadata, NamesWhatIsWrongWithIt) {
  const auto refusal = [](const std::string& from, const std::string& to,
                          std::string_view model = "") -> std::string {
    std::string text = TestUnit().Json();
    try {
      Ouster().parse_calibration(text.replace(text.find(from), from.size(), to), "a.json", model);
    } catch (const InputError& error) {
      return error.what();
    }
    return "";
  };
  EXPECT_EQ(refusal("        ", "\t"), "");
  EXPECT_THAT(refusal("", "", "os2"), HasSubstr("a.json: prod_line: it is for the os1"));
  EXPECT_THAT(refusal("OS-1", "OS-9"), HasSubstr("not a known model"));
  EXPECT_THAT(refusal("[15, ", "["), HasSubstr("beam_altitude_angles"));
  EXPECT_THAT(refusal("[15,", "[nan,"), HasSubstr("not 'nan'"));
  EXPECT_THAT(refusal("[3,", "["), HasSubstr("beam_azimuth_angles"));
  EXPECT_THAT(refusal("1024x10", "1024x0"), HasSubstr("lidar_mode"));
  EXPECT_THAT(refusal("1023", "1024"), HasSubstr("column_window"));
  EXPECT_THAT(refusal("NIR16", "NIR16_ZONE16"), HasSubstr("not supported"));
  EXPECT_THAT(refusal("initialization_id", "other"), HasSubstr("initialization_id: missing"));
}

}  // namespace
}  // namespace lookout
