#include "lab/simulation/velodyne_head.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/base/input_error.hpp"
#include "sensors/velodyne/lidar_model.hpp"
#include "sensors/velodyne/packet_format.hpp"

namespace lookout {
namespace {

const LidarModel& ModelNamed(const std::string& name) {
  const LidarModel* model = FindLidarModel(name);
  if (model == nullptr) throw InputError("there is no lidar model '" + name + "'");
  if (model->needs_calibration()) {
    throw InputError("the " + name + " cannot be simulated: each unit has its own beams");
  }
  return *model;
}

class VelodyneHead final : public LidarHead {
 public:
  explicit VelodyneHead(const Sensor& sensor)
      : model_(ModelNamed(sensor.model)),
        mode_(sensor.return_mode),
        layout_{model_.framing, mode_ == ReturnMode::kDual},
        turn_rate_hz_(sensor.turn_rate_hz) {
    for (std::size_t channel = 0; channel < model_.channel_count(); ++channel) {
      const Laser& laser = model_.LaserOf(channel);
      const double turned_rad = kFullTurn<double> * turn_rate_hz_ * model_.firing_times_us[channel] * 1e-6;
      beams_[channel] = {.origin = {0, 0, laser.vertical_offset_m},
                         .direction = HeadRotation(turned_rad - laser.azimuth_correction_rad) *
                                      Elevated(laser.elevation_rad)};
    }
  }

  void Fire(Optics& optics, SimulatedPacket& packet) override {
    RawPacket raw;
    raw.set_stamp_us(std::llround(StepStartS() * 1e6) % kStampsPerHour);
    raw.set_return_mode(mode_);
    raw.set_product(model_.product);
    packet.hits.assign(kSlotsPerPacket, kHitNothing);
    for (std::size_t step = 0; step < layout_.step_count(); ++step, ++steps_fired_)
      FireStep(step, optics, raw, packet);
    packet.bytes.assign(raw.bytes().begin(), raw.bytes().end());
  }

 private:
  [[nodiscard]] double StepStartS() const { return steps_fired_ * model_.step_period_us * 1e-6; }

  void FireStep(std::size_t step, Optics& optics, RawPacket& raw, SimulatedPacket& packet) {
    const double start_s = StepStartS();
    // The beams leave at the very azimuth that is reported, so a noiseless scene decodes exactly.
    const auto azimuth = std::llround(start_s * turn_rate_hz_ * kAzimuthUnitsPerTurn) % kAzimuthUnitsPerTurn;
    const Eigen::Matrix3f rotation = HeadRotation(azimuth * kFullTurn<double> / kAzimuthUnitsPerTurn);
    const std::size_t stride = layout_.blocks_per_step();
    for (std::size_t block = step * stride; block < (step + 1) * stride; ++block) {
      raw.set_flag(block, BankFlag(layout_.BankOf(block)));
      raw.set_azimuth(block, azimuth);
      if (layout_.EchoLag(block) == 0) FireBank(block, rotation, optics, raw, packet);
    }
    packet.time = Instant{FromSeconds(start_s + model_.firing_times_us.back() * 1e-6)};
  }

  // In dual return it also fills the next block.
  void FireBank(std::size_t block, const Eigen::Matrix3f& rotation, Optics& optics, RawPacket& raw,
                SimulatedPacket& packet) {
    const std::size_t first_channel = layout_.BankOf(block) * kChannelsPerBlock;
    for (std::size_t channel = 0; channel < kChannelsPerBlock; ++channel) {
      const Ray& ahead = beams_[first_channel + channel];
      const Ray beam{ahead.origin, rotation * ahead.direction};
      const double time_s = StepStartS() + model_.firing_times_us[first_channel + channel] * 1e-6;
      const Shot shot = optics.Fire(beam, time_s, packet.rays);
      Write(block, channel, mode_ == ReturnMode::kStrongest ? shot.strongest : shot.last, raw, packet);
      if (layout_.dual_return) Write(block + 1, channel, shot.strongest, raw, packet);
    }
  }

  void Write(std::size_t block, std::size_t channel, const Echo& echo, RawPacket& raw,
             SimulatedPacket& packet) const {
    const float distance = std::rint(echo.range_m / model_.distance_unit_m);
    if (echo.hit == kHitLostInAir) packet.hits[block * kChannelsPerBlock + channel] = echo.hit;
    if (distance <= 0 || distance > std::numeric_limits<std::uint16_t>::max()) return;
    packet.hits[block * kChannelsPerBlock + channel] = echo.hit;
    raw.set_return(block, channel, distance, IntensityByte(echo));
  }

  const LidarModel& model_;
  ReturnMode mode_;
  PacketLayout layout_;
  double turn_rate_hz_;
  std::array<Ray, kMaxLasers> beams_;  // Of a step that begins at azimuth 0.
  std::int64_t steps_fired_ = 0;
};

}  // namespace

std::unique_ptr<LidarHead> MakeVelodyneHead(const Sensor& sensor) {
  return std::make_unique<VelodyneHead>(sensor);
}

}  // namespace lookout
