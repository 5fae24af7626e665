#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "core/base/time.hpp"
#include "core/rays/beam_layout.hpp"
#include "lab/simulation/lidar_head.hpp"
#include "lab/simulation/scene.hpp"
#include "lab/simulation/truth.hpp"

namespace lookout {

// One lidar in a scene. Each laser is cast at its own instant; the same scene gives the same bytes.
class SimulatedLidar {
 public:
  // The scene's first. Throws InputError if its model cannot be simulated.
  explicit SimulatedLidar(const Scene& scene);
  SimulatedLidar(std::shared_ptr<LiveScene> live, const Scene& scene, std::size_t index);

  // Valid until the next call. The first begins at time 0, with the head pointing along the sensor's x.
  const SimulatedPacket& NextPacket();

  [[nodiscard]] Truth TruthAt(Instant time) const {
    return live_->vehicle.TruthAt(Seconds(time.time_since_epoch()));
  }

  LidarHead& head() { return *head_; }
  Vehicle& vehicle() { return live_->vehicle; }

 private:
  std::shared_ptr<LiveScene> live_;
  std::unique_ptr<LidarHead> head_;
  std::unique_ptr<Optics> optics_;
  SimulatedPacket packet_;
};

// One turn, at rings x column + ring. Columns run clockwise from the sensor's x.
struct SimulatedCloud {
  std::vector<Point> points;  // In the sensor's frame; NaN where nothing came back.
  std::vector<ObjectId> hits;
  Truth truth;  // At the start of the turn.
};

// The turn that begins at `start`, of a lidar with any beams in place of the scene's model.
SimulatedCloud CastTurn(const Scene& scene, const BeamLayout& beams, float azimuth_step_rad,
                        Instant start = {});

}  // namespace lookout
