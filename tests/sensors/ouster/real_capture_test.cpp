#include "sensors/ouster/ouster.hpp"
#include "support/maker_captures.hpp"
#include "support/real_data.hpp"

namespace lookout {
namespace {

struct OusterCapture {
  std::string name;
  std::string model;
  std::size_t packets;
  std::size_t imu_samples;
};

class RealOuster : public RealDataTest {
 protected:
  [[nodiscard]] std::filesystem::path File(const std::string& name) const {
    return Data("makers/ouster/" + name);
  }

  static std::unique_ptr<LidarDecoder> DecoderFor(const std::string& json) {
    return Ouster().make_decoder({.calibration = Ouster().parse_calibration(json, "unit.json", "")});
  }
};

void ExpectGravityUp(const std::vector<ImuSample>& samples) {
  for (const ImuSample& sample : samples) {
    EXPECT_NEAR(sample.acceleration_mps2.z(), 9.81, 2);
    EXPECT_LT(sample.rate_radps.norm(), 0.2);
  }
}

TEST_F(RealOuster, AgreesWithTheMakersDecoderToAMillimetre) {
  for (const OusterCapture& capture : {OusterCapture{"os1_128_lowrate_street", "os1-128", 192, 30},
                                       {"os2_128_single_street", "os2-128", 64, 10},
                                       {"os1_32_legacy_street", "os1-32", 64, 0},
                                       {"os0_32_dual_yard", "os0-32", 64, 10},
                                       {"os0_128_lowrate_crc", "os0-128", 34, 10},
                                       {"os0_128_window", "os0-128", 17, 10},
                                       {"os1_64_legacy_room", "os1-64", 64, 11},
                                       {"os1_128_fusa_sector", "os1-128", 8, 2}}) {
    SCOPED_TRACE(capture.name);
    const auto decoder = DecoderFor(WholeFile(File(capture.name + ".json")));
    const DecodedCapture decoded = DecodeCapture(File(capture.name + ".pcap"), Ouster(), *decoder);
    const DecoderStatus status = decoder->Status({});
    EXPECT_EQ(status.model, capture.model);
    EXPECT_EQ(decoded.foreign + status.packets.lost + status.packets.malformed, 0U);
    ASSERT_EQ(decoded.batches.size(), capture.packets) << status.refusal.InWords();
    ExpectReferencePoints(decoded.batches, File(capture.name + ".ref.csv"),
                          decoder->beams().elevations_rad.size(), 0.001F);
    EXPECT_TRUE(IsSane(decoded.batches.back(), decoder->beams()));
    EXPECT_NEAR(Seconds(decoded.batches.back().turn_period), 0.1, 0.001);
    EXPECT_EQ(decoded.imu.size(), capture.imu_samples);
    ExpectGravityUp(decoded.imu);
  }
}

TEST_F(RealOuster, RefusesAnotherUnitsMetadataForPacketsOfTheSameSize) {
  const auto decoder = DecoderFor(WholeFile(File("os1_128_lowrate_street.json")));
  EXPECT_TRUE(DecodeCapture(File("os0_32_dual_yard.pcap"), Ouster(), *decoder).batches.empty());
  EXPECT_EQ(decoder->Status({}).refusal.cause, RefusedSender::Cause::kOtherCalibration);
}

TEST_F(RealOuster, ReadsTheImuOfFirmware3) {
  // The capture has no lidar packets, and its own profile is not supported.
  std::string json = WholeFile(File("os0_128_new_imu.json"));
  for (std::size_t at = 0; (at = json.find("_ZONE16", at)) != std::string::npos;) json.erase(at, 7);
  const DecodedCapture decoded = DecodeCapture(File("os0_128_new_imu.pcap"), Ouster(), *DecoderFor(json));
  EXPECT_EQ(decoded.foreign, 0U);
  EXPECT_EQ(decoded.imu.size(), 64U);
  ExpectGravityUp(decoded.imu);
}

}  // namespace
}  // namespace lookout
