#pragma once

#include <cstdint>

#include "core/camera/camera_model.hpp"
#include "sensors/camera/video/video_frame.hpp"
#include "sensors/camera/video/video_system.hpp"

namespace lookout {

// What a device has agreed to send.
struct StreamFormat {
  std::uint32_t buffer_type = 0;
  std::uint32_t plane_count = 1;
  VideoFrame frame{};  // Without bytes.
};

// An ioctl that must succeed. Throws CameraFault.
inline void Demand(VideoDevice& device, unsigned long request, void* argument) {
  if (const int error = device.Control(request, argument)) throw CameraFault::FromErrno(error);
}

// Sets the format that is cheapest to read among those that come at the calibrated size and fast enough.
// Throws CameraFault.
StreamFormat NegotiateFormat(VideoDevice& device, const Intrinsics& intrinsics);

}  // namespace lookout
