#include "core/perception/camera_monitor.hpp"

namespace lookout {

void CameraMonitor::Add(const CameraReport& report) {
  const bool is_late = report.state == CameraState::kOk && report.arrival - report.captured > kMaxDelay;
  const CameraState state = is_late ? CameraState::kLate : report.state;
  if (state == CameraState::kLate || state == CameraState::kCorruptFrames) {
    ++(state == CameraState::kLate ? frames_.late : frames_.corrupt);
    state_after_ = state;
    if (state_ == CameraState::kOk && state_until_ != Instant::max()) return;
  }

  state_ = state;
  state_until_ = Instant::max();
  state_after_ = CameraState::kFrozen;
  view_until_ = Instant::min();
  if (state == CameraState::kStarting) state_until_ = report.arrival + kMaxStartUp;
  if (state != CameraState::kOk) return;
  ++frames_.used;
  view_ = report.view;
  view_until_ = report.captured + kViewLife;
  if (!report.may_pause) state_until_ = report.arrival + kMaxGap;
}

SmokeView CameraMonitor::ViewAt(Instant now) const { return now <= view_until_ ? view_ : SmokeView{}; }

void CameraMonitor::Assess(Instant now, Health& health) {
  // A camera that never says a word is as late to start as one that does.
  if (state_ == CameraState::kStarting && state_until_ == Instant::max()) state_until_ = now + kMaxStartUp;
  const CameraState state = now <= state_until_ ? state_ : state_after_;
  health.cameras.push_back({state, frames_, ViewAt(now)});
  if (state != CameraState::kOk && state != CameraState::kStarting) health.reasons.Add(Reason::kCameraFault);
}

}  // namespace lookout
