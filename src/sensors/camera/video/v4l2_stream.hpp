#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sensors/camera/video/camera_options.hpp"
#include "sensors/camera/video/v4l2_format.hpp"

namespace lookout {

// A V4L2 device that streams into mapped buffers. Everything here throws CameraFault.
class V4l2Stream {
 public:
  V4l2Stream(VideoSystem& system, const CameraOptions& options);

  // Copies out the newest frame, and drops those before it. It has no bytes if the driver flagged it as
  // damaged. False if none came in time, or if it was captured before `not_before`.
  bool Read(Duration patience, Instant not_before, VideoFrame& frame);

 private:
  struct Buffer;

  bool Dequeue(Buffer& buffer);
  void Enqueue(std::uint32_t index);
  [[nodiscard]] Instant CaptureTime(const Buffer& buffer) const;
  void CopyOut(const Buffer& buffer, VideoFrame& frame) const;

  VideoSystem& system_;
  std::unique_ptr<VideoDevice> device_;
  StreamFormat format_;
  std::vector<std::span<const std::uint8_t>> planes_;  // Buffer by buffer.
};

}  // namespace lookout
