#pragma once

#include <linux/videodev2.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <deque>
#include <vector>

#include "sensors/camera/video/image_codec.hpp"
#include "sensors/camera/video/video_system.hpp"
#include "support/test_pictures.hpp"

namespace lookout {

// A single-planar driver on a clock of its own. Set the fields at any time.
struct MockCamera : VideoSystem {
  static constexpr Duration kPeriod = std::chrono::milliseconds(33);

  struct Mode {
    std::uint32_t fourcc = V4L2_PIX_FMT_GREY;
    int width_px = 64;
    int height_px = 48;
    std::uint32_t rate_hz = 30;
  };

  std::unique_ptr<VideoDevice> Open(const std::filesystem::path& path) override;
  Instant Now() override { return now; }
  void Sleep(Duration duration) override { now += duration; }

  std::vector<Mode> modes{1};
  std::uint32_t capabilities = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
  std::uint32_t buffer_flags = V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC;
  int error = 0;  // Of every call.
  Duration delay{};
  bool is_silent = false;
  bool is_repeating = false;
  bool cuts_frames = false;

  Instant now{std::chrono::seconds(100)};
  int openings = 0;
  int open_handles = 0;
};

class MockDevice final : public VideoDevice {
 public:
  explicit MockDevice(MockCamera& camera) : camera_(camera), next_frame_(camera.now) {
    ++camera_.open_handles;
  }
  ~MockDevice() override { --camera_.open_handles; }

  int Control(unsigned long request, void* argument) override {
    if (camera_.error != 0) return camera_.error;
    auto* const buffer = static_cast<v4l2_buffer*>(argument);
    if (request == VIDIOC_QUERYCAP) {
      static_cast<v4l2_capability*>(argument)->capabilities = ~0U;
      static_cast<v4l2_capability*>(argument)->device_caps = camera_.capabilities;
    } else if (request == VIDIOC_S_FMT || request == VIDIOC_G_FMT) {
      ChooseMode(static_cast<v4l2_format*>(argument)->fmt.pix);
    } else if (request == VIDIOC_S_PARM) {
      static_cast<v4l2_streamparm*>(argument)->parm.capture.timeperframe = {1, mode_.rate_hz};
    } else if (request == VIDIOC_QUERYBUF) {
      buffer->m.offset = buffer->index;
      buffer->length = memory_[0].size();
    } else if (request == VIDIOC_QBUF) {
      Expose();
      empty_.push_back(*buffer);
    } else if (request == VIDIOC_DQBUF) {
      Expose();
      if (filled_.empty()) return EAGAIN;
      *buffer = filled_.front();
      filled_.pop_front();
    }
    return 0;
  }

  std::span<const std::uint8_t> Map(std::uint32_t offset, std::size_t /*size*/) override {
    return memory_.at(offset);
  }

  bool Wait(Duration patience) override {
    if (camera_.error != 0) return false;
    camera_.now = std::clamp(next_frame_, camera_.now, camera_.now + patience);
    return true;
  }

 private:
  void ChooseMode(v4l2_pix_format& pix) {
    const auto found = std::ranges::find(camera_.modes, pix.pixelformat, &MockCamera::Mode::fourcc);
    mode_ = found != camera_.modes.end() ? *found : camera_.modes.front();
    pix.pixelformat = mode_.fourcc;
    pix.bytesperline = pix.width = mode_.width_px;
    pix.height = mode_.height_px;
  }

  void Expose() {
    for (; next_frame_ <= camera_.now; next_frame_ += MockCamera::kPeriod) {
      if (empty_.empty() || camera_.is_silent) continue;
      VideoFrame frame =
          GreyFrame(Ramp(mode_.width_px, mode_.height_px, camera_.is_repeating ? 0 : ++count_));
      if (mode_.fourcc == V4L2_PIX_FMT_MJPEG) frame.bytes = Compress(frame);
      v4l2_buffer& buffer = filled_.emplace_back(empty_.front());
      empty_.pop_front();
      std::ranges::copy(frame.bytes, memory_.at(buffer.index).begin());
      buffer.bytesused = frame.bytes.size() - (camera_.cuts_frames ? 30 : 0);
      buffer.flags = camera_.buffer_flags;
      const auto stamp_us = (next_frame_ - camera_.delay).time_since_epoch().count() / 1000;
      buffer.timestamp = {stamp_us / 1'000'000, stamp_us % 1'000'000};
    }
  }

  MockCamera& camera_;
  MockCamera::Mode mode_;
  Instant next_frame_;
  int count_ = 0;
  std::array<std::array<std::uint8_t, 8192>, 4> memory_{};
  std::deque<v4l2_buffer> empty_;
  std::deque<v4l2_buffer> filled_;
};

inline std::unique_ptr<VideoDevice> MockCamera::Open(const std::filesystem::path& /*path*/) {
  ++openings;
  if (error != 0) throw CameraFault::FromErrno(error);
  return std::make_unique<MockDevice>(*this);
}

}  // namespace lookout
