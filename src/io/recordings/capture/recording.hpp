#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/motion/external_odometry.hpp"
#include "core/perception/image_boxes.hpp"
#include "core/perception/inputs.hpp"
#include "core/perception/motion_command.hpp"
#include "core/perception/zones_update.hpp"
#include "io/config/config.hpp"
#include "sensors/camera/video/video_frame.hpp"

namespace lookout {

// A call of `Perception::Tick`.
struct ClockTick {
  Instant now;
};

// A picture, for those who want more than the report of it that Perception is given. It comes near that
// report, but in Lookout's own recordings not in any fixed order with the other inputs.
struct CameraFrame {
  std::size_t camera = 0;
  const VideoFrame* picture = nullptr;
  const CameraOptions* options = nullptr;  // In KITTI's object set, each frame has its own.
};

using Input =
    std::variant<Datagram, Cloud, OdometrySample, ClockTick, CameraReport, CameraFrame, LearningUpdate,
                 ZonesUpdate, ImageBoxes, ImuSample, MotionCommand, Confirmation, SavedMap>;

// Whatever can be replayed. Times count from the Unix epoch where the recording has any, and never run
// backwards.
class Recording {
 public:
  virtual ~Recording() = default;

  // Valid until the next call; nothing at the end. A recording gives at least one input or throws.
  virtual std::optional<Input> Next() = 0;

  [[nodiscard]] virtual double FractionRead() const = 0;

  // Whether it gives every tick that there was, so that none is to be made up.
  [[nodiscard]] virtual bool HasOwnTicks() const { return false; }

  // At the end: what the user should know of the parts that were not played.
  [[nodiscard]] virtual std::vector<std::string> Warnings() const { return {}; }
};

// Any input that docs/inputs.md lists. `config` says which lidars and cameras are played, and whether its
// poses are.
std::unique_ptr<Recording> OpenRecording(const std::filesystem::path& path, const Config& config = {});

}  // namespace lookout
