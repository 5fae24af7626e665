#include "sensors/camera/video/v4l2_stream.hpp"

#include <linux/videodev2.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

namespace lookout {

// Hides the difference between the single- and the multi-planar calls.
struct V4l2Stream::Buffer {
  explicit Buffer(const StreamFormat& format, std::uint32_t index = 0) {
    about.type = format.buffer_type;
    about.memory = V4L2_MEMORY_MMAP;
    about.index = index;
    if (has_planes()) about.length = format.plane_count;
  }

  [[nodiscard]] bool has_planes() const { return V4L2_TYPE_IS_MULTIPLANAR(about.type); }

  v4l2_buffer* AsArgument() {
    if (has_planes()) about.m.planes = planes.data();
    return &about;
  }

  [[nodiscard]] v4l2_plane Plane(std::size_t index) const {
    if (has_planes()) return planes[index];
    v4l2_plane plane{};
    plane.bytesused = about.bytesused;
    plane.length = about.length;
    plane.m.mem_offset = about.m.offset;
    return plane;
  }

  v4l2_buffer about{};
  std::array<v4l2_plane, 2> planes{};
};

V4l2Stream::V4l2Stream(VideoSystem& system, const CameraOptions& options)
    : system_(system),
      device_(system.Open(options.device)),
      format_(NegotiateFormat(*device_, options.intrinsics)) {
  constexpr std::uint32_t kWantedBuffers = 4;
  v4l2_requestbuffers request{};
  request.count = kWantedBuffers;
  request.type = format_.buffer_type;
  request.memory = V4L2_MEMORY_MMAP;
  Demand(*device_, VIDIOC_REQBUFS, &request);
  for (std::uint32_t index = 0; index < request.count; ++index) {
    Buffer buffer(format_, index);
    Demand(*device_, VIDIOC_QUERYBUF, buffer.AsArgument());
    for (std::size_t i = 0; i < format_.plane_count; ++i) {
      planes_.push_back(device_->Map(buffer.Plane(i).m.mem_offset, buffer.Plane(i).length));
    }
    Enqueue(index);
  }
  Demand(*device_, VIDIOC_STREAMON, &format_.buffer_type);
}

bool V4l2Stream::Read(Duration patience, Instant not_before, VideoFrame& frame) {
  const bool is_well = device_->Wait(patience);
  Buffer newest(format_);
  if (!Dequeue(newest)) {
    if (!is_well) throw CameraFault(CameraState::kFrozen);
    return false;
  }
  // Bounded, since some drivers refill a buffer the moment that they have it back.
  Buffer next(format_);
  for (std::size_t taken = 1; taken < planes_.size() && Dequeue(next); ++taken) {
    Enqueue(std::exchange(newest, next).about.index);
  }
  const Instant captured = CaptureTime(newest);
  if (captured >= not_before) {
    CopyOut(newest, frame);
    frame.captured = captured;
  }
  Enqueue(newest.about.index);
  return captured >= not_before;
}

bool V4l2Stream::Dequeue(Buffer& buffer) {
  const int error = device_->Control(VIDIOC_DQBUF, buffer.AsArgument());
  if (error != 0 && error != EAGAIN) throw CameraFault::FromErrno(error);
  return error == 0;
}

void V4l2Stream::Enqueue(std::uint32_t index) {
  Demand(*device_, VIDIOC_QBUF, Buffer(format_, index).AsArgument());
}

// A stamp that is absent, in the future or from another clock gives way to the time of arrival.
Instant V4l2Stream::CaptureTime(const Buffer& buffer) const {
  const Instant now = system_.Now();
  const timeval& stamp = buffer.about.timestamp;
  if ((buffer.about.flags & V4L2_BUF_FLAG_TIMESTAMP_MASK) != V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC ||
      stamp.tv_sec <= 0 || static_cast<double>(stamp.tv_sec) > Seconds(now.time_since_epoch())) {
    return now;
  }
  return std::min(now,
                  Instant(std::chrono::seconds(stamp.tv_sec) + std::chrono::microseconds(stamp.tv_usec)));
}

void V4l2Stream::CopyOut(const Buffer& buffer, VideoFrame& frame) const {
  frame = format_.frame;
  if ((buffer.about.flags & V4L2_BUF_FLAG_ERROR) != 0) return;
  for (std::size_t i = 0; i < format_.plane_count; ++i) {
    const v4l2_plane plane = buffer.Plane(i);
    auto used = planes_.at(buffer.about.index * format_.plane_count + i);
    used = used.first(std::min<std::size_t>(plane.bytesused, used.size()));
    used = used.subspan(std::min<std::size_t>(plane.data_offset, used.size()));
    if (i + 1 < format_.plane_count) {
      used =
          used.first(std::min(used.size(), static_cast<std::size_t>(frame.stride_bytes) * frame.height_px));
    }
    frame.bytes.insert(frame.bytes.end(), used.begin(), used.end());
  }
}

}  // namespace lookout
