#include "simulation/simulated_lidar.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/input_error.hpp"
#include "geometry/angles.hpp"
#include "lidar/lidar_model.hpp"
#include "lidar/packet_format.hpp"
#include "simulation/ray_caster.hpp"

namespace lookout {
namespace {

const LidarModel& ModelNamed(const std::string& name) {
  const LidarModel* model = FindLidarModel(name);
  if (model == nullptr) throw InputError("there is no lidar model '" + name + "'");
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
      : model_(ModelNamed(scene.sensor.model)), turn_rate_hz_(scene.sensor.turn_rate_hz), caster_(scene, 0) {
    for (std::size_t channel = 0; channel < kChannelsPerBlock; ++channel) {
      const Laser& laser = model_.LaserOf(channel);
      const double turned_rad = kFullTurn<double> * turn_rate_hz_ * model_.firing_times_us[channel] * 1e-6;
      beams_[channel] = {.origin = {0, 0, laser.vertical_offset_m},
                         .direction = HeadRotation(turned_rad - laser.azimuth_correction_rad) *
                                      Elevated(laser.elevation_rad)};
    }
  }

  const SimulatedPacket& NextPacket() {
    RawPacket raw;
    raw.set_stamp_us(std::llround(BlockStartS() * 1e6) % kStampsPerHour);
    raw.set_return_mode(ReturnMode::kStrongest);
    raw.set_product(model_.product);
    for (std::size_t block = 0; block < kBlocksPerPacket; ++block, ++blocks_fired_) FireBlock(block, raw);
    std::ranges::copy(raw.bytes(), packet_.bytes.begin());
    return packet_;
  }

  [[nodiscard]] const World& world() const { return caster_.world(); }

 private:
  [[nodiscard]] double BlockStartS() const { return blocks_fired_ * model_.block_period_us * 1e-6; }

  void FireBlock(std::size_t block, RawPacket& raw) {
    const double start_s = BlockStartS();
    // The beams leave at the very azimuth that is reported, so a noiseless scene decodes exactly.
    const auto azimuth = std::llround(start_s * turn_rate_hz_ * kAzimuthUnitsPerTurn) % kAzimuthUnitsPerTurn;
    raw.set_azimuth(block, azimuth);
    const Eigen::Matrix3f rotation = HeadRotation(azimuth * kFullTurn<double> / kAzimuthUnitsPerTurn);
    for (std::size_t channel = 0; channel < kChannelsPerBlock; ++channel) {
      const Ray& beam = beams_[channel];
      const Echo echo = caster_.Cast({beam.origin, rotation * beam.direction},
                                     start_s + model_.firing_times_us[channel] * 1e-6);
      const float distance = std::rint(echo.range_m / model_.distance_unit_m);
      const bool is_sent = distance > 0 && distance <= std::numeric_limits<std::uint16_t>::max();
      packet_.hits[block * kChannelsPerBlock + channel] = is_sent ? echo.hit : kHitNothing;
      if (is_sent) raw.set_return(block, channel, distance, IntensityByte(echo));
    }
    packet_.time = Instant{FromSeconds(start_s + model_.firing_times_us.back() * 1e-6)};
  }

  const LidarModel& model_;
  double turn_rate_hz_;
  RayCaster caster_;
  std::array<Ray, kChannelsPerBlock> beams_;  // Of a block that begins at azimuth 0.
  std::int64_t blocks_fired_ = 0;
  SimulatedPacket packet_;
};

SimulatedLidar::SimulatedLidar(const Scene& scene) : head_(std::make_unique<Head>(scene)) {}
SimulatedLidar::SimulatedLidar(SimulatedLidar&&) noexcept = default;
SimulatedLidar& SimulatedLidar::operator=(SimulatedLidar&&) noexcept = default;
SimulatedLidar::~SimulatedLidar() = default;

const SimulatedPacket& SimulatedLidar::NextPacket() { return head_->NextPacket(); }

Truth SimulatedLidar::TruthAt(Instant time) const {
  return head_->world().TruthAt(Seconds(time.time_since_epoch()));
}

SimulatedCloud CastTurn(const Scene& scene, const BeamLayout& beams, float azimuth_step_rad, Instant start) {
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  const double start_s = Seconds(start.time_since_epoch());
  const auto columns = static_cast<std::size_t>(std::lround(kFullTurn<float> / azimuth_step_rad));
  std::vector<Eigen::Vector3f> fan(beams.elevations_rad.size());
  std::ranges::transform(beams.elevations_rad, fan.begin(), Elevated);

  RayCaster caster(scene, start.time_since_epoch().count());
  SimulatedCloud cloud{.points = {}, .hits = {}, .truth = caster.world().TruthAt(start_s)};
  cloud.points.reserve(columns * fan.size());
  cloud.hits.reserve(columns * fan.size());
  for (std::size_t column = 0; column < columns; ++column) {
    const double turned = static_cast<double>(column) / columns;
    const Eigen::Matrix3f rotation = HeadRotation(turned * kFullTurn<double>);
    for (const Eigen::Vector3f& ahead : fan) {
      const Ray beam{Eigen::Vector3f::Zero(), rotation * ahead};
      const Echo echo = caster.Cast(beam, start_s + turned / scene.sensor.turn_rate_hz);
      const Eigen::Vector3f point = beam.direction * (echo.hit == kHitNothing ? kNan : echo.range_m);
      cloud.points.push_back(
          {point.x(), point.y(), point.z(), IntensityByte(echo) * beams.full_intensity / 255});
      cloud.hits.push_back(echo.hit);
    }
  }
  return cloud;
}

}  // namespace lookout
