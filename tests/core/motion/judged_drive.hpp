#pragma once

#include <functional>
#include <utility>

#include "core/perception/perception.hpp"
#include "io/config/config.hpp"
#include "lab/proving/pose_judge.hpp"
#include "lab/simulation/simulation.hpp"
#include "sensors/lidars/makers.hpp"

namespace lookout {

// All the sensors of a scene's vehicle wired to Perception, whose poses are compared with the truth.
class JudgedDrive : private PerceptionObserver {
 public:
  explicit JudgedDrive(const Scene& scene)
      : simulation_(scene),
        judge_(vehicle()),
        perception_(ReadConfig(YamlDocument::FromStored(ConfigurationOf(scene), "scene")).perception,
                    MakeLidarDecoder, *this) {}

  // Readings pass through `tamper`, which may change them, and are lost if it returns false.
  void Tamper(std::function<bool(Simulation::Reading&)> tamper) { tamper_ = std::move(tamper); }

  // `each` hears every snapshot on the way.
  void RunUntil(double time_s, std::function<void(const Snapshot&)> each = {}) {
    each_ = std::move(each);
    while (now_s() < time_s) {
      Simulation::Reading reading = simulation_.Next();
      if (tamper_ && !tamper_(reading)) continue;
      if (const auto* const packet = std::get_if<const SimulatedPacket*>(&reading))
        perception_.Process(Datagram{(*packet)->lidar, (*packet)->bytes, simulation_.now(), {}});
      if (const auto* const wheels = std::get_if<OdometrySample>(&reading)) perception_.Process(*wheels);
      if (const auto* const imu = std::get_if<ImuSample>(&reading)) perception_.Process(*imu);
    }
  }

  Vehicle& vehicle() { return simulation_.live().vehicle; }
  [[nodiscard]] double now_s() const { return Seconds(simulation_.now().time_since_epoch()); }
  [[nodiscard]] const Snapshot& latest() const { return latest_; }
  [[nodiscard]] const PoseTally& tally() const { return judge_.tally(); }

 private:
  void OnSnapshot(const Snapshot& snapshot) override {
    judge_.Judge(latest_ = snapshot, 0);
    if (each_) each_(snapshot);
  }

  Simulation simulation_;
  PoseJudge judge_;
  Perception perception_;
  std::function<bool(Simulation::Reading&)> tamper_;
  std::function<void(const Snapshot&)> each_;
  Snapshot latest_;
};

// Four walls that are not square to each other, and a few things between them.
inline std::vector<SceneObject> WalledYard() {
  std::vector<SceneObject> objects{Wall({-12, 11}, {24, 13}),
                                   Wall({24, 13}, {26, -12}),
                                   Wall({26, -12}, {-13, -11}),
                                   Wall({-13, -11}, {-12, 11}),
                                   {.shape = Shape::kPerson, .motion = {.x_m = 4, .y_m = 2}},
                                   {.shape = Shape::kBox, .motion = {.x_m = -3, .y_m = 4}},
                                   {.shape = Shape::kCar, .motion = {.x_m = 6, .y_m = -5}}};
  for (const auto& [x_m, y_m] : {std::pair{-6.0, 7.0}, {3.0, -8.0}, {9.0, 8.5}, {16.0, -7.5}, {-8.0, -5.0}})
    objects.push_back({.shape = Shape::kPole, .motion = {.x_m = x_m, .y_m = y_m}});
  return objects;
}

}  // namespace lookout
