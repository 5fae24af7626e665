#include "sensors/camera/video/camera_feed.hpp"

#include <algorithm>
#include <utility>

#include "core/perception/camera_monitor.hpp"

namespace lookout {

CameraFeed::CameraFeed(std::size_t camera, const CameraOptions& options, VideoSystem& system)
    : camera_(camera), system_(system), judge_(camera, options) {}

std::optional<CameraReport> CameraFeed::Poll() {
  // From this report on, Perception notices even a driver that never returns.
  if (!std::exchange(has_begun_, true)) return ReportOf(CameraState::kStarting);
  if (const Instant now = system_.Now(); now < next_opening_) {
    system_.Sleep(std::min(kPatience, next_opening_ - now));
    return std::nullopt;
  }
  try {
    return ReadAndJudge();
  } catch (const CameraFault& fault) {
    stream_.reset();
    next_opening_ = system_.Now() + pause_;
    pause_ = std::min(2 * pause_, kLongestPause);
    return ReportOf(fault.state);
  }
}

std::optional<CameraReport> CameraFeed::ReadAndJudge() {
  if (!stream_) {
    stream_.emplace(system_, judge_.options());
    give_up_ = system_.Now() + kLongestDrought;
  }
  if (!stream_->Read(kPatience, last_frame_ + kLeastFrameSpacing, frame_)) {
    if (system_.Now() > std::max(give_up_, last_frame_ + CameraMonitor::kMaxGap))
      throw CameraFault(CameraState::kFrozen);
    return std::nullopt;
  }
  last_frame_ = frame_.captured;
  CameraReport report = judge_.Judge(frame_);
  report.arrival = system_.Now();
  if (report.state == CameraState::kOk) {
    give_up_ = report.arrival + kLongestDrought;
    pause_ = kPatience;
  } else if (report.arrival > give_up_) {
    throw CameraFault(report.state);
  }
  return report;
}

CameraReport CameraFeed::ReportOf(CameraState state) const {
  const Instant now = system_.Now();
  return {camera_, state, now, now};
}

}  // namespace lookout
