#pragma once

#include <functional>
#include <optional>

#include "core/perception/perception.hpp"
#include "lab/simulation/simulated_lidar.hpp"

namespace lookout {

inline PerceptionOptions FixedSensor() {
  PerceptionOptions options;
  options.motion_source = MotionSource::kFixed;
  return options;
}

// A simulated lidar wired to Perception, with the scene's mount configured. It runs on the scene's clock.
class SimulatedRobot : private PerceptionObserver {
 public:
  explicit SimulatedRobot(const Scene& scene, PerceptionOptions options = FixedSensor());

  // `each` hears every snapshot on the way.
  void RunFor(Duration duration, const std::function<void(const Snapshot&)>& each = {});

  // Packets pass through `tamper`, which may change them, and are lost if it returns false.
  void Tamper(std::function<bool(SimulatedPacket&)> tamper) { tamper_ = std::move(tamper); }
  void UnplugLidar() {
    Tamper([](SimulatedPacket&) { return false; });
  }
  void PlugLidar() { Tamper({}); }

  void Send(const OdometrySample& sample) { perception_.Process(sample); }
  void Send(const MotionCommand& command) { perception_.Process(command); }
  void Send(const CameraReport& report) { perception_.Process(report); }
  void Send(const ImageBoxes& found) { perception_.Process(found); }
  void Send(const LearningUpdate& update) { perception_.Process(update); }
  void Send(const Confirmation& confirmation) { perception_.Process(confirmation); }
  void Send(const ZonesUpdate& update) { perception_.Process(update); }

  [[nodiscard]] Instant now() const { return now_; }
  [[nodiscard]] const Snapshot& latest() const { return latest_; }
  [[nodiscard]] const std::vector<TeacherLabel>& labels() const { return labels_; }
  [[nodiscard]] Truth TruthAt(Instant time) const { return lidar_.TruthAt(time); }
  [[nodiscard]] PlannerGrid Grid() const {
    PlannerGrid grid;
    perception_.DrawGrid(grid);
    return grid;
  }

 private:
  void OnSnapshot(const Snapshot& snapshot) override;
  void OnTeacherLabel(const TeacherLabel& label) override { labels_.push_back(label); }

  SimulatedLidar lidar_;
  Perception perception_;
  std::function<bool(SimulatedPacket&)> tamper_;
  std::function<void(const Snapshot&)> each_;
  Snapshot latest_;
  std::vector<TeacherLabel> labels_;
  Instant now_;
};

// The track whose centre is nearest to a place in the vehicle frame, if any is within `within_m` of it.
std::optional<TrackReport> TrackNear(const Snapshot& snapshot, const Eigen::Vector2f& place_m,
                                     float within_m = 0.5F);

}  // namespace lookout
