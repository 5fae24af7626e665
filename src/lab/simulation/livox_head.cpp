#include "lab/simulation/livox_head.hpp"

#include <array>
#include <cmath>

#include "sensors/common/imu_units.hpp"
#include "sensors/livox/model.hpp"
#include "sensors/livox/packet_format.hpp"

namespace lookout {
namespace {

// Four lasers in a short line circle anticlockwise while their elevation swings slowly, and the line turns
// about its middle once a circle. The figures are a rough fit to 0.18 s of a real unit's rays, which showed
// only two opposite sectors.
Eigen::Vector3f Mid360Direction(double time_s, std::size_t laser) {
  constexpr double kCircleHz = 180.75;
  constexpr double kSwingHz = 9.8;
  constexpr double kMiddleRad = Radians(22.5);
  constexpr double kSwingRad = Radians(26.5);
  constexpr double kLaserStepRad = Radians(2.0);
  constexpr double kUprightAtRad = Radians(175.0);  // The bearing at which laser 3 is straight above laser 0.

  const double circled_rad = kFullTurn<double> * kCircleHz * time_s;
  const double along_rad = (static_cast<double>(laser) - 1.5) * kLaserStepRad;
  const double elevation_rad = kMiddleRad - kSwingRad * std::cos(kFullTurn<double> * kSwingHz * time_s) +
                               along_rad * std::cos(circled_rad - kUprightAtRad);
  const double level = std::cos(elevation_rad);
  const double bearing_rad = circled_rad - along_rad * std::sin(circled_rad - kUprightAtRad) / level;
  return Eigen::Vector3d(level * std::cos(bearing_rad), level * std::sin(bearing_rad),
                         std::sin(elevation_rad))
      .cast<float>();
}

void StartLivoxPacket(livox::DataType type, std::uint16_t counter, Instant time,
                      std::vector<std::byte>& bytes) {
  bytes.assign(livox::PacketBytes(type), std::byte{0});
  StoreLittle<std::uint16_t>(bytes, livox::kLengthOffset, bytes.size());
  StoreLittle<std::uint16_t>(bytes, livox::kCountOffset, livox::RecordCount(type));
  StoreLittle(bytes, livox::kCounterOffset, counter);
  StoreLittle(bytes, livox::kTypeOffset, type);
  StoreLittle(bytes, livox::kStampOffset, time.time_since_epoch().count());
}

// Like real firmware, it gives a CRC to IMU packets only.
class Mid360Head final : public LidarHead {
 public:
  explicit Mid360Head(const Sensor& sensor)
      : model_(*livox::FindModel(sensor.model)), takes_last_(sensor.return_mode == ReturnMode::kLast) {}

  void Fire(Optics& optics, SimulatedPacket& packet) override {
    constexpr auto kType = livox::DataType::kMillimetres;
    const Instant start = next_firing_;
    StartLivoxPacket(kType, point_packets_++, start, packet.bytes);
    packet.hits.resize(livox::kPointsPerPacket);
    for (std::size_t slot = 0; slot < livox::kPointsPerPacket; ++slot, next_firing_ += model_.point_period) {
      packet.time = next_firing_;
      const double time_s = Seconds(next_firing_.time_since_epoch());
      const Eigen::Vector3f direction = Mid360Direction(time_s, slot % model_.lasers);
      const Shot shot = optics.Fire({Eigen::Vector3f::Zero(), direction}, time_s, packet.rays);
      const Echo& echo = takes_last_ ? shot.last : shot.strongest;
      packet.hits[slot] = echo.is_heard() || echo.hit == kHitLostInAir ? echo.hit : kHitNothing;
      if (!echo.is_heard()) continue;
      const Eigen::Vector3i point_mm = (1000 * echo.range_m * direction).array().rint().cast<int>();
      const std::array coordinates{point_mm.x(), point_mm.y(), point_mm.z()};
      const std::size_t record = livox::kRecordsOffset + slot * livox::RecordBytes(kType);
      StoreLittle(packet.bytes, record, coordinates);
      StoreLittle<std::uint8_t>(packet.bytes, record + sizeof coordinates, IntensityByte(echo));
    }
    StoreLittle<std::uint16_t>(packet.bytes, livox::kSpanOffset, (packet.time - start) / livox::kSpanUnit);
  }

  [[nodiscard]] std::optional<Duration> imu_period() const override { return std::chrono::milliseconds(5); }

  void WriteImu(const ImuSample& sample, std::vector<std::byte>& bytes) override {
    const Eigen::Vector3f& rate = sample.rate_radps;
    const Eigen::Vector3f in_g = sample.acceleration_mps2 / kMps2PerG;
    StartLivoxPacket(livox::DataType::kImu, imu_packets_++, sample.time, bytes);
    StoreLittle(bytes, livox::kRecordsOffset,
                std::array{rate.x(), rate.y(), rate.z(), in_g.x(), in_g.y(), in_g.z()});
    StoreLittle(bytes, livox::kCrcOffset, livox::CrcOf(bytes));
  }

 private:
  const livox::Model& model_;
  bool takes_last_;
  Instant next_firing_;
  std::uint16_t point_packets_ = 0;
  std::uint16_t imu_packets_ = 0;
};

}  // namespace

std::vector<std::string_view> SimulatedLivoxNames() { return {"mid-360"}; }

std::unique_ptr<LidarHead> MakeLivoxHead(const Sensor& sensor) {
  return std::make_unique<Mid360Head>(sensor);
}

}  // namespace lookout
