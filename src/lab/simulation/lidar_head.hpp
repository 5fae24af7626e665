#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/rays/imu_sample.hpp"
#include "lab/simulation/ray_caster.hpp"
#include "lab/simulation/vehicle.hpp"

namespace lookout {

// One laser shot as it really went, in the scene's frame.
struct TrueRay {
  Ray ray;
  Shot shot;
};

struct SimulatedPacket {
  std::vector<std::byte> bytes;
  Instant time;  // Of its last firing, when it leaves the sensor. The scene's time 0 is Instant{}.
  std::vector<ObjectId> hits;  // By slot, as in the RayBatch that it is decoded to.
  std::vector<TrueRay> rays;   // In the order of firing.
  std::size_t lidar = 0;
};

// Takes one lidar's shots through its window and into the scene.
class Optics {
 public:
  // It borrows `live`.
  Optics(const LiveScene& live, const Scene& scene, const Sensor& sensor, std::uint64_t noise_stream);

  // `beam` is in the sensor's frame, with a direction of length 1. The shot is added to `rays`.
  Shot Fire(const Ray& beam, double time_s, std::vector<TrueRay>& rays);

 private:
  bool IsCovered(const Eigen::Vector3f& direction, double time_s);

  MountedSensor mounted_;
  RayCaster caster_;
  ReturnMode mode_;
  std::vector<WindowDirt> dirt_;
  Dice dice_;
};

// 0 to 100 for matt surfaces and up to 255 for retroreflectors.
inline float IntensityByte(const Echo& echo) { return std::min(std::rint(100 * echo.reflectivity), 255.F); }

// One model's pattern of firing, and its wire format.
class LidarHead {
 public:
  virtual ~LidarHead() = default;

  // Fires the next packet's shots, from time 0 on, and sets its bytes, time and hits.
  virtual void Fire(Optics& optics, SimulatedPacket& packet) = 0;

  // The JSON file without which its packets cannot be decoded. Empty if there is none.
  [[nodiscard]] virtual std::string Metadata() const { return {}; }

  // None unless it has an IMU.
  [[nodiscard]] virtual std::optional<Duration> imu_period() const { return std::nullopt; }
  virtual void WriteImu(const ImuSample& /*sample*/, std::vector<std::byte>& /*bytes*/) {}
};

std::vector<std::string_view> SimulatedModelNames();

// Throws InputError if the model cannot be simulated.
std::unique_ptr<LidarHead> MakeLidarHead(const Sensor& sensor);

}  // namespace lookout
