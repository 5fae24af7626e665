#pragma once

#include <cstddef>
#include <optional>

#include "core/camera/smoke_detector.hpp"
#include "core/perception/inputs.hpp"
#include "sensors/camera/video/camera_options.hpp"
#include "sensors/camera/video/video_frame.hpp"

namespace lookout {

// Whether a calibration can be of images of this size.
bool FitsSize(const Intrinsics& intrinsics, int width_px, int height_px);

// Makes reports of one camera's frames, live or from files.
class FrameJudge {
 public:
  // A working sensor's noise changes every picture, but some drivers repeat a frame to keep up their rate.
  static constexpr Duration kLongestRepeat = std::chrono::seconds(1);

  FrameJudge(std::size_t camera, CameraOptions options);

  // The report arrives at the moment of capture, unless the caller knows better.
  CameraReport Judge(const VideoFrame& frame);

  // Has the size of the first frame, if its calibration states none.
  [[nodiscard]] const CameraOptions& options() const { return options_; }

 private:
  CameraState Decode(const VideoFrame& frame);

  std::size_t camera_;
  CameraOptions options_;
  std::optional<SmokeDetector> detector_;
  GreyImage image_;
  GreyImage next_image_;
  Instant changed_;
};

}  // namespace lookout
