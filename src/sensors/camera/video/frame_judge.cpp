#include "sensors/camera/video/frame_judge.hpp"

#include <utility>

#include "sensors/camera/video/image_codec.hpp"

namespace lookout {

bool FitsSize(const Intrinsics& intrinsics, int width_px, int height_px) {
  if (intrinsics.width_px > 0) return intrinsics.width_px == width_px && intrinsics.height_px == height_px;
  // All that is left to go by is that a lens is centred.
  constexpr float kMostOffCentre = 0.1F;
  const Eigen::Array2f centre = intrinsics.centre_px.array() / Eigen::Array2f(width_px, height_px);
  return ((centre - 0.5F).abs() < kMostOffCentre).all();
}

FrameJudge::FrameJudge(std::size_t camera, CameraOptions options)
    : camera_(camera), options_(std::move(options)) {}

CameraReport FrameJudge::Judge(const VideoFrame& frame) {
  CameraReport report{camera_, Decode(frame), frame.captured, frame.captured};
  if (report.state != CameraState::kOk) return report;
  if (!detector_) {
    options_.intrinsics.width_px = frame.width_px;
    options_.intrinsics.height_px = frame.height_px;
    detector_.emplace(CameraModel(options_.intrinsics, options_.mount), options_.smoke_model);
  }
  report.view = detector_->Judge(image_, frame.captured);
  return report;
}

CameraState FrameJudge::Decode(const VideoFrame& frame) {
  if (frame.bytes.empty()) return CameraState::kCorruptFrames;
  if (!FitsSize(options_.intrinsics, frame.width_px, frame.height_px)) return CameraState::kWrongSize;
  if (!DecodeGrey(frame, next_image_)) return CameraState::kCorruptFrames;
  std::swap(image_, next_image_);
  if (!detector_ || image_.pixels != next_image_.pixels) changed_ = frame.captured;
  return frame.captured - changed_ > kLongestRepeat ? CameraState::kFrozen : CameraState::kOk;
}

}  // namespace lookout
