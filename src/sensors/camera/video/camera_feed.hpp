#pragma once

#include <cstddef>
#include <optional>

#include "sensors/camera/video/frame_judge.hpp"
#include "sensors/camera/video/v4l2_stream.hpp"

namespace lookout {

// A live camera, which it opens again whenever it fails.
class CameraFeed {
 public:
  // Ten a second are as many as the lidar has turns.
  static constexpr Duration kLeastFrameSpacing = std::chrono::milliseconds(90);
  // A stream that gives nothing of use for so long is started anew.
  static constexpr Duration kLongestDrought = std::chrono::seconds(4);
  static constexpr Duration kLongestPause = std::chrono::seconds(2);

  CameraFeed(std::size_t camera, const CameraOptions& options, VideoSystem& system);

  // Waits for a tenth of a second at most, unless the driver is slow to answer.
  std::optional<CameraReport> Poll();

  // Of the last report, if that was kOk.
  [[nodiscard]] const VideoFrame& frame() const { return frame_; }

 private:
  static constexpr Duration kPatience = std::chrono::milliseconds(100);

  std::optional<CameraReport> ReadAndJudge();
  [[nodiscard]] CameraReport ReportOf(CameraState state) const;

  std::size_t camera_;
  VideoSystem& system_;
  FrameJudge judge_;
  std::optional<V4l2Stream> stream_;
  VideoFrame frame_;
  bool has_begun_ = false;
  Instant last_frame_ = Instant::min();
  Instant give_up_;
  Instant next_opening_;
  Duration pause_ = kPatience;
};

}  // namespace lookout
