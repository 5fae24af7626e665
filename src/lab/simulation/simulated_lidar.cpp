#include "lab/simulation/simulated_lidar.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/base/input_error.hpp"
#include "core/geometry/angles.hpp"
#include "lab/simulation/ray_caster.hpp"
#include "lab/simulation/vehicle.hpp"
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

// Turns a direction about z, clockwise as the head does.
Eigen::Matrix3f HeadRotation(double azimuth_rad) {
  return Eigen::AngleAxisf(static_cast<float>(-azimuth_rad), Eigen::Vector3f::UnitZ()).matrix();
}

Eigen::Vector3f Elevated(float elevation_rad) {
  return {std::cos(elevation_rad), 0, std::sin(elevation_rad)};
}

// A Velodyne gives 0 to 100 for matt surfaces and up to 255 for retroreflectors.
float IntensityByte(const Echo& echo) { return std::min(std::rint(100 * echo.reflectivity), 255.F); }

}  // namespace

class SimulatedLidar::Head {
 public:
  explicit Head(const Scene& scene)
      : model_(ModelNamed(scene.sensor.model)),
        mode_(scene.sensor.return_mode),
        layout_{model_.framing, mode_ == ReturnMode::kDual},
        turn_rate_hz_(scene.sensor.turn_rate_hz),
        live_(scene),
        viewpoint_(live_.vehicle, scene.sensor.mount),
        caster_(live_.world, scene, scene.sensor, 0) {
    for (std::size_t channel = 0; channel < model_.channel_count(); ++channel) {
      const Laser& laser = model_.LaserOf(channel);
      const double turned_rad = kFullTurn<double> * turn_rate_hz_ * model_.firing_times_us[channel] * 1e-6;
      beams_[channel] = {.origin = {0, 0, laser.vertical_offset_m},
                         .direction = HeadRotation(turned_rad - laser.azimuth_correction_rad) *
                                      Elevated(laser.elevation_rad)};
    }
  }

  const SimulatedPacket& NextPacket() {
    RawPacket raw;
    raw.set_stamp_us(std::llround(StepStartS() * 1e6) % kStampsPerHour);
    raw.set_return_mode(mode_);
    raw.set_product(model_.product);
    packet_.hits.fill(kHitNothing);
    for (std::size_t step = 0; step < layout_.step_count(); ++step, ++steps_fired_) FireStep(step, raw);
    std::ranges::copy(raw.bytes(), packet_.bytes.begin());
    return packet_;
  }

  Vehicle& vehicle() { return live_.vehicle; }

 private:
  [[nodiscard]] double StepStartS() const { return steps_fired_ * model_.step_period_us * 1e-6; }

  void FireStep(std::size_t step, RawPacket& raw) {
    const double start_s = StepStartS();
    // The beams leave at the very azimuth that is reported, so a noiseless scene decodes exactly.
    const auto azimuth = std::llround(start_s * turn_rate_hz_ * kAzimuthUnitsPerTurn) % kAzimuthUnitsPerTurn;
    const Eigen::Matrix3f rotation = HeadRotation(azimuth * kFullTurn<double> / kAzimuthUnitsPerTurn);
    const std::size_t stride = layout_.blocks_per_step();
    for (std::size_t block = step * stride; block < (step + 1) * stride; ++block) {
      raw.set_flag(block, BankFlag(layout_.BankOf(block)));
      raw.set_azimuth(block, azimuth);
      if (layout_.EchoLag(block) == 0) FireBank(block, rotation, raw);
    }
    packet_.time = Instant{FromSeconds(start_s + model_.firing_times_us.back() * 1e-6)};
  }

  // In dual return it also fills the next block.
  void FireBank(std::size_t block, const Eigen::Matrix3f& rotation, RawPacket& raw) {
    const std::size_t first_channel = layout_.BankOf(block) * kChannelsPerBlock;
    for (std::size_t channel = 0; channel < kChannelsPerBlock; ++channel) {
      const Ray& ahead = beams_[first_channel + channel];
      const Ray beam{ahead.origin, rotation * ahead.direction};
      const double time_s = StepStartS() + model_.firing_times_us[first_channel + channel] * 1e-6;
      const Shot shot = caster_.Cast(viewpoint_.InScene(beam, time_s), time_s, mode_);
      Write(block, channel, mode_ == ReturnMode::kStrongest ? shot.strongest : shot.last, raw);
      if (layout_.dual_return) Write(block + 1, channel, shot.strongest, raw);
    }
  }

  void Write(std::size_t block, std::size_t channel, const Echo& echo, RawPacket& raw) {
    const float distance = std::rint(echo.range_m / model_.distance_unit_m);
    if (echo.hit == kHitLostInAir) packet_.hits[block * kChannelsPerBlock + channel] = echo.hit;
    if (distance <= 0 || distance > std::numeric_limits<std::uint16_t>::max()) return;
    packet_.hits[block * kChannelsPerBlock + channel] = echo.hit;
    raw.set_return(block, channel, distance, IntensityByte(echo));
  }

  const LidarModel& model_;
  ReturnMode mode_;
  PacketLayout layout_;
  double turn_rate_hz_;
  LiveScene live_;
  Viewpoint viewpoint_;
  RayCaster caster_;
  std::array<Ray, kMaxLasers> beams_;  // Of a step that begins at azimuth 0.
  std::int64_t steps_fired_ = 0;
  SimulatedPacket packet_;
};

SimulatedLidar::SimulatedLidar(const Scene& scene) : head_(std::make_unique<Head>(scene)) {}
SimulatedLidar::SimulatedLidar(SimulatedLidar&&) noexcept = default;
SimulatedLidar& SimulatedLidar::operator=(SimulatedLidar&&) noexcept = default;
SimulatedLidar::~SimulatedLidar() = default;

const SimulatedPacket& SimulatedLidar::NextPacket() { return head_->NextPacket(); }

void SimulatedLidar::Drive(Instant time, const Eigen::Vector2d& velocity_mps) {
  head_->vehicle().Drive(Seconds(time.time_since_epoch()), {velocity_mps.x(), velocity_mps.y(), 0});
}

Truth SimulatedLidar::TruthAt(Instant time) const {
  return head_->vehicle().TruthAt(Seconds(time.time_since_epoch()));
}

SimulatedCloud CastTurn(const Scene& scene, const BeamLayout& beams, float azimuth_step_rad, Instant start) {
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  const double start_s = Seconds(start.time_since_epoch());
  const auto columns = static_cast<std::size_t>(std::lround(kFullTurn<float> / azimuth_step_rad));
  std::vector<Eigen::Vector3f> fan(beams.elevations_rad.size());
  std::ranges::transform(beams.elevations_rad, fan.begin(), Elevated);

  const LiveScene live(scene);
  Viewpoint viewpoint(live.vehicle, scene.sensor.mount);
  RayCaster caster(live.world, scene, scene.sensor, start.time_since_epoch().count());
  SimulatedCloud cloud{.points = {}, .hits = {}, .truth = live.vehicle.TruthAt(start_s)};
  cloud.points.reserve(columns * fan.size());
  cloud.hits.reserve(columns * fan.size());
  for (std::size_t column = 0; column < columns; ++column) {
    const double turned = static_cast<double>(column) / columns;
    const Eigen::Matrix3f rotation = HeadRotation(turned * kFullTurn<double>);
    for (const Eigen::Vector3f& ahead : fan) {
      const Ray beam{Eigen::Vector3f::Zero(), rotation * ahead};
      const double time_s = start_s + turned / scene.sensor.turn_rate_hz;
      const Echo echo =
          caster.Cast(viewpoint.InScene(beam, time_s), time_s, ReturnMode::kStrongest).strongest;
      const Eigen::Vector3f point = beam.direction * (echo.is_heard() ? echo.range_m : kNan);
      cloud.points.push_back(
          {point.x(), point.y(), point.z(), IntensityByte(echo) * beams.full_intensity / 255});
      cloud.hits.push_back(echo.hit);
    }
  }
  return cloud;
}

}  // namespace lookout
