#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "apps/viewer/board.hpp"
#include "core/perception/labelled_returns.hpp"
#include "core/perception/observer.hpp"
#include "io/config/config.hpp"
#include "sensors/camera/video/video_frame.hpp"

namespace lookout {

namespace v1 {
class Snapshot;
}

// Where a recording stands. Times count from its start.
struct PlayState {
  double time_s = 0;
  double length_s = 0;  // An estimate until its end has been reached.
  bool is_playing = false;
};

// What a frame says of its source.
struct Caption {
  std::string source;
  std::string trouble{};  // Why there is no data, or none beyond this.
  std::optional<PlayState> play{};
  std::optional<double> latency_ms{};  // From a snapshot's last packet to the viewer.
};

// The world of one frame, without its caption.
struct Scenery {
  std::string json = "null";
  std::string blocks;
};

FrameBytes ToFrame(const Caption& caption, const Scenery& scenery = {});

// Gathers the returns and pictures of a run of Perception, whose observer it is, into scenery.
class SceneryMaker : public PerceptionObserver {
 public:
  explicit SceneryMaker(const Config& config);

  void Add(const Cloud& cloud);
  void Add(std::size_t camera, const VideoFrame& picture, const CameraOptions& options);
  void SetBody(std::vector<Eigen::AlignedBox3f> body) { body_ = std::move(body); }

  // With the last turn's returns, moved to where they are at the snapshot's instant.
  [[nodiscard]] Scenery Make(const v1::Snapshot& snapshot) const;

  void OnSnapshot(const Snapshot& /*snapshot*/) override {}
  void OnRays(std::size_t lidar, const RayBatch& packet) final;
  PointLabelSink* LabelSink(std::size_t lidar) final { return &lidars_.at(lidar).returns; }

 private:
  struct Lidar {
    Mount mount;
    LabelledReturns returns{};
    Duration turn_period{};  // Zero for clouds.
    float full_intensity = 255;
  };

  struct Picture {
    VideoFrame frame;
    CameraOptions options;
  };

  std::vector<Lidar> lidars_;
  std::vector<std::optional<Picture>> pictures_;
  std::vector<Eigen::AlignedBox3f> body_;
};

}  // namespace lookout
