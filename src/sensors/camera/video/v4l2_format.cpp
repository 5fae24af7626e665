#include "sensors/camera/video/v4l2_format.hpp"

#include <linux/videodev2.h>

#include <array>
#include <cerrno>
#include <optional>

#include "sensors/camera/video/frame_judge.hpp"

namespace lookout {
namespace {

struct KnownFormat {
  std::uint32_t fourcc;
  PixelFormat format;
};

// Colour first, and what needs no decompressing.
constexpr auto kKnownFormats = std::to_array<KnownFormat>({{V4L2_PIX_FMT_YUYV, PixelFormat::kYuyv},
                                                           {V4L2_PIX_FMT_UYVY, PixelFormat::kUyvy},
                                                           {V4L2_PIX_FMT_NV12, PixelFormat::kNv12},
                                                           {V4L2_PIX_FMT_NV12M, PixelFormat::kNv12},
                                                           {V4L2_PIX_FMT_MJPEG, PixelFormat::kJpeg},
                                                           {V4L2_PIX_FMT_JPEG, PixelFormat::kJpeg},
                                                           {V4L2_PIX_FMT_GREY, PixelFormat::kGrey}});

std::uint32_t CaptureType(VideoDevice& device) {
  v4l2_capability about{};
  Demand(device, VIDIOC_QUERYCAP, &about);
  // `capabilities` speaks for all of a camera's nodes, one of which may carry only metadata.
  const std::uint32_t can =
      (about.capabilities & V4L2_CAP_DEVICE_CAPS) != 0 ? about.device_caps : about.capabilities;
  if ((can & V4L2_CAP_STREAMING) != 0) {
    if ((can & V4L2_CAP_VIDEO_CAPTURE) != 0) return V4L2_BUF_TYPE_VIDEO_CAPTURE;
    if ((can & V4L2_CAP_VIDEO_CAPTURE_MPLANE) != 0) return V4L2_BUF_TYPE_VIDEO_CAPTURE_MPLANE;
  }
  throw CameraFault(CameraState::kUnsupportedFormat);
}

// `pix` is the part of `format` that its type selects. A driver answers with whatever it prefers.
template <typename Pix>
std::optional<VideoFrame> SetPixels(VideoDevice& device, v4l2_format& format, Pix& pix,
                                    const KnownFormat& known, const Intrinsics& intrinsics) {
  Demand(device, VIDIOC_G_FMT, &format);
  const bool keeps_size = intrinsics.width_px == 0;
  const std::uint32_t width_px = keeps_size ? pix.width : intrinsics.width_px;
  const std::uint32_t height_px = keeps_size ? pix.height : intrinsics.height_px;
  pix = {};
  pix.width = width_px;
  pix.height = height_px;
  pix.pixelformat = known.fourcc;
  pix.field = V4L2_FIELD_NONE;
  const int error = device.Control(VIDIOC_S_FMT, &format);
  if (error != 0 && error != EINVAL) throw CameraFault::FromErrno(error);
  if (error != 0 || pix.pixelformat != known.fourcc) return std::nullopt;
  const bool is_usually_full = known.format == PixelFormat::kGrey || pix.colorspace == V4L2_COLORSPACE_JPEG;
  return VideoFrame{.format = known.format,
                    .width_px = static_cast<int>(pix.width),
                    .height_px = static_cast<int>(pix.height),
                    .is_full_range = pix.quantization == V4L2_QUANTIZATION_DEFAULT
                                         ? is_usually_full
                                         : pix.quantization == V4L2_QUANTIZATION_FULL_RANGE};
}

std::optional<StreamFormat> SetFormat(VideoDevice& device, std::uint32_t type, const KnownFormat& known,
                                      const Intrinsics& intrinsics) {
  v4l2_format format{};
  format.type = type;
  const bool has_planes = V4L2_TYPE_IS_MULTIPLANAR(type);
  auto frame = has_planes ? SetPixels(device, format, format.fmt.pix_mp, known, intrinsics)
                          : SetPixels(device, format, format.fmt.pix, known, intrinsics);
  if (!frame) return std::nullopt;
  const v4l2_pix_format_mplane& planar = format.fmt.pix_mp;
  frame->stride_bytes =
      static_cast<int>(has_planes ? planar.plane_fmt[0].bytesperline : format.fmt.pix.bytesperline);
  const std::uint32_t plane_count = has_planes ? planar.num_planes : 1;
  if (plane_count != 1 &&
      (plane_count != 2 || planar.plane_fmt[1].bytesperline != planar.plane_fmt[0].bytesperline)) {
    return std::nullopt;
  }
  return StreamFormat{type, plane_count, *frame};
}

// Uncompressed, a large picture may crawl over USB. A rate that cannot be set is taken to be enough.
bool SetFastEnoughRate(VideoDevice& device, std::uint32_t type) {
  constexpr std::uint32_t kWantedHz = 30;
  constexpr std::uint64_t kEnoughHz = 10;
  v4l2_streamparm parameters{};
  parameters.type = type;
  v4l2_fract& period_s = parameters.parm.capture.timeperframe;
  period_s = {1, kWantedHz};
  return device.Control(VIDIOC_S_PARM, &parameters) != 0 ||
         period_s.denominator >= kEnoughHz * period_s.numerator;
}

}  // namespace

StreamFormat NegotiateFormat(VideoDevice& device, const Intrinsics& intrinsics) {
  const std::uint32_t type = CaptureType(device);
  CameraState refusal = CameraState::kUnsupportedFormat;
  for (const bool may_be_slow : {false, true}) {
    for (const KnownFormat& known : kKnownFormats) {
      const std::optional<StreamFormat> format = SetFormat(device, type, known, intrinsics);
      if (!format) continue;
      refusal = CameraState::kWrongSize;
      if (!FitsSize(intrinsics, format->frame.width_px, format->frame.height_px)) continue;
      if (SetFastEnoughRate(device, type) || may_be_slow) return *format;
    }
  }
  throw CameraFault(refusal);
}

}  // namespace lookout
