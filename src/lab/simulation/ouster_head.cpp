#include "lab/simulation/ouster_head.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/input_error.hpp"
#include "lab/simulation/velodyne_head.hpp"
#include "sensors/common/imu_units.hpp"
#include "sensors/common/little_endian.hpp"
#include "sensors/ouster/imu_packet.hpp"
#include "sensors/ouster/packet_format.hpp"

namespace lookout {
namespace {

// In round figures, after the metadata of real units.
struct OusterUnit {
  std::string_view name;
  std::string_view product_line;
  double highest_deg;
  double lowest_deg;
  double stagger_deg;  // The beams stand in four columns, the outer ones this far either side of the head.
  double lens_radius_mm;
};

constexpr std::array kOusterUnits{OusterUnit{"os0-128", "OS-0-128", 45.2, -46.1, 10.9, 27.67},
                                  OusterUnit{"os1-128", "OS-1-128", 21.0, -21.8, 4.2, 15.806}};

class OusterHead final : public LidarHead {
 public:
  OusterHead(const OusterUnit& unit, const Sensor& sensor)
      : unit_(unit),
        mode_(sensor.return_mode),
        profile_(*std::ranges::find(
            ouster::kProfiles,
            mode_ == ReturnMode::kDual ? "RNG19_RFL8_SIG16_NIR16_DUAL" : "RNG19_RFL8_SIG16_NIR16",
            &ouster::Profile::name)),
        turn_rate_hz_(sensor.turn_rate_hz) {
    if (turn_rate_hz_ != 10 && turn_rate_hz_ != 20)
      throw InputError(fmt::format("the {} turns at 10 or 20 Hz, not at {}", unit.name, turn_rate_hz_));
    for (std::size_t channel = 0; channel < kBeams; ++channel) {
      altitudes_deg_[channel] = std::lerp(unit.highest_deg, unit.lowest_deg, channel / (kBeams - 1.0));
      azimuths_deg_[channel] = unit.stagger_deg * (1 - channel % 4 / 1.5);
      directions_[channel] =
          HeadRotation(Radians(azimuths_deg_[channel])) * Elevated(Radians(altitudes_deg_[channel]));
    }
  }

  void Fire(Optics& optics, SimulatedPacket& packet) override {
    const std::size_t pixel_bytes = kBeams * profile_.pixel_bytes;
    packet.bytes.assign(ouster::kEnvelope.PacketBytes(pixel_bytes), std::byte{0});
    packet.hits.assign(profile_.echoes * kSlotsPerEcho, kHitNothing);
    // In rising order, as the wider stores run over into the next field.
    StoreLittle(packet.bytes, 0, ouster::PacketType::kLidar);
    StoreLittle<std::uint16_t>(packet.bytes, ouster::kStandardHeader.frame_offset, Position() / kColumns);
    StoreLittle(packet.bytes, ouster::kStandardHeader.initialization_offset, kIdentity.initialization_id);
    StoreLittle(packet.bytes, ouster::kStandardHeader.serial_offset, kIdentity.serial);

    const std::size_t column_bytes = ouster::kEnvelope.ColumnBytes(pixel_bytes);
    for (std::size_t column = 0; column < ouster::kColumnsPerPacket; ++column, ++columns_fired_) {
      FireColumn(optics, std::span(packet.bytes).subspan(ouster::kHeaderBytes + column * column_bytes),
                 column * kBeams, packet);
    }
  }

  [[nodiscard]] std::string Metadata() const override {
    return fmt::format(R"({{
  "sensor_info": {{"prod_line": "{}", "prod_sn": "{}", "initialization_id": {}}},
  "config_params": {{"lidar_mode": "{}x{}"}},
  "lidar_data_format": {{"udp_profile_lidar": "{}", "udp_profile_imu": "LEGACY"}},
  "lidar_intrinsics": {{"lidar_to_sensor_transform": [-1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1, {}, 0, 0, 0, 1]}},
  "beam_intrinsics": {{
    "lidar_origin_to_beam_origin_mm": {},
    "beam_altitude_angles": [{:.4f}],
    "beam_azimuth_angles": [{:.4f}]
  }}
}}
)",
                       unit_.product_line, kIdentity.serial, kIdentity.initialization_id, kColumns,
                       turn_rate_hz_, profile_.name, kLensHeightMm, unit_.lens_radius_mm,
                       fmt::join(altitudes_deg_, ", "), fmt::join(azimuths_deg_, ", "));
  }

  [[nodiscard]] std::optional<Duration> imu_period() const override { return std::chrono::milliseconds(10); }

  void WriteImu(const ImuSample& sample, std::vector<std::byte>& bytes) override {
    const Eigen::Vector3f in_g = sample.acceleration_mps2 / kMps2PerG;
    const Eigen::Vector3f in_degps = sample.rate_radps * Degrees(1.0F);
    const std::int64_t stamp_ns = sample.time.time_since_epoch().count();
    bytes.resize(ouster::kLegacyImuBytes);
    StoreLittle(bytes, 0, std::array{stamp_ns, stamp_ns, stamp_ns});
    StoreLittle(bytes, ouster::kLegacyReadingOffset,
                std::array{in_g.x(), in_g.y(), in_g.z(), in_degps.x(), in_degps.y(), in_degps.z()});
  }

 private:
  static constexpr std::size_t kBeams = 128;
  static constexpr std::size_t kColumns = 1024;
  static constexpr std::size_t kSlotsPerEcho = ouster::kColumnsPerPacket * kBeams;
  static constexpr double kLensHeightMm = 36.18;
  static constexpr ouster::Identity kIdentity{.serial = 990'000'000'001, .initialization_id = 1};

  // Counts columns from the start of frame 0. A frame starts looking backwards, and the head along x.
  [[nodiscard]] std::size_t Position() const { return columns_fired_ + kColumns / 2; }

  void FireColumn(Optics& optics, std::span<std::byte> bytes, std::size_t first_slot,
                  SimulatedPacket& packet) {
    const double time_s = columns_fired_ / (kColumns * turn_rate_hz_);
    packet.time = Instant{FromSeconds(time_s)};
    StoreLittle(bytes, 0, packet.time.time_since_epoch().count());
    StoreLittle<std::uint16_t>(bytes, ouster::kColumnIndexOffset, Position() % kColumns);
    StoreLittle<std::uint16_t>(bytes, ouster::kColumnStatusOffset, 1);

    const Eigen::Matrix3f rotation = HeadRotation(kFullTurn<double> * (columns_fired_ % kColumns) / kColumns);
    const Eigen::Vector3f lens_m =
        rotation * Eigen::Vector3f(unit_.lens_radius_mm / 1000, 0, kLensHeightMm / 1000);
    for (std::size_t channel = 0; channel < kBeams; ++channel) {
      const Shot shot = optics.Fire({lens_m, rotation * directions_[channel]}, time_s, packet.rays);
      const auto pixel = bytes.subspan(ouster::kEnvelope.pixels_offset + channel * profile_.pixel_bytes);
      const std::size_t slot = first_slot + channel;
      packet.hits[slot] = Write(mode_ == ReturnMode::kLast ? shot.last : shot.strongest, pixel);
      if (profile_.echoes > 1 && shot.last.range_m != shot.strongest.range_m)
        packet.hits[kSlotsPerEcho + slot] = Write(shot.last, pixel.subspan(ouster::kEchoBytes));
    }
  }

  // Gives what the slot then shows.
  [[nodiscard]] ObjectId Write(const Echo& echo, std::span<std::byte> fields) const {
    const double range = std::rint((echo.range_m + unit_.lens_radius_mm / 1000) / profile_.range_unit_m);
    if (!echo.is_heard() || range > profile_.range_mask)
      return echo.hit == kHitLostInAir ? echo.hit : kHitNothing;
    StoreLittle<std::uint32_t>(fields, 0, range);
    StoreLittle<std::uint8_t>(fields, profile_.reflectivity_offset, IntensityByte(echo));
    return echo.hit;
  }

  const OusterUnit& unit_;
  ReturnMode mode_;
  const ouster::Profile& profile_;
  double turn_rate_hz_;
  std::array<double, kBeams> altitudes_deg_{};
  std::array<double, kBeams> azimuths_deg_{};
  std::array<Eigen::Vector3f, kBeams> directions_;  // With the head along x.
  std::size_t columns_fired_ = 0;
};

}  // namespace

std::vector<std::string_view> SimulatedOusterNames() {
  std::vector<std::string_view> names(kOusterUnits.size());
  std::ranges::transform(kOusterUnits, names.begin(), &OusterUnit::name);
  return names;
}

std::unique_ptr<LidarHead> MakeOusterHead(const Sensor& sensor) {
  return std::make_unique<OusterHead>(*std::ranges::find(kOusterUnits, sensor.model, &OusterUnit::name),
                                      sensor);
}

}  // namespace lookout
