#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

#include "core/base/time.hpp"
#include "core/rays/beam_layout.hpp"
#include "core/rays/ray_batch.hpp"
#include "lab/simulation/scene.hpp"
#include "lab/simulation/truth.hpp"

namespace lookout {

struct SimulatedPacket {
  std::array<std::byte, kPacketBytes> bytes{};
  Instant time;  // Of its last firing, when it leaves the sensor. The scene's time 0 is Instant{}.
  std::array<ObjectId, kSlotsPerPacket> hits{};  // At 32 x block + channel, as in RayBatch.
};

// A Velodyne in a scene. Each laser is cast at its own instant; the same scene gives the same bytes.
class SimulatedLidar {
 public:
  // Throws InputError if the scene names an unknown model, or one that needs a calibration.
  explicit SimulatedLidar(const Scene& scene);
  SimulatedLidar(SimulatedLidar&&) noexcept;
  SimulatedLidar& operator=(SimulatedLidar&&) noexcept;
  ~SimulatedLidar();

  // Valid until the next call. The first begins at time 0, with the head pointing along the sensor's x.
  const SimulatedPacket& NextPacket();

  // From `time` on, the vehicle moves so along its own axes, and no longer as its scene says.
  void Drive(Instant time, const Eigen::Vector2d& velocity_mps);

  [[nodiscard]] Truth TruthAt(Instant time) const;

 private:
  class Head;
  std::unique_ptr<Head> head_;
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
