#pragma once

#include "core/base/time.hpp"
#include "core/perception/health.hpp"
#include "core/perception/inputs.hpp"

namespace lookout {

// Keeps what one camera saw for as long as it holds, and says how that camera is.
class CameraMonitor {
 public:
  // Two turns of a lidar. A frame that takes longer to come is skipped.
  static constexpr Duration kMaxDelay = std::chrono::milliseconds(200);
  // From the capture. It bridges the wait for the next frame.
  static constexpr Duration kViewLife = std::chrono::milliseconds(300);
  // The odd bad or missing frame is no fault.
  static constexpr Duration kMaxGap = std::chrono::seconds(1);
  static constexpr Duration kMaxStartUp = std::chrono::seconds(5);

  void Add(const CameraReport& report);

  [[nodiscard]] SmokeView ViewAt(Instant now) const;

  // Adds this camera to `health`.
  void Assess(Instant now, Health& health);

 private:
  CameraState state_ = CameraState::kStarting;
  Instant state_until_ = Instant::max();
  CameraState state_after_ = CameraState::kFrozen;
  FrameCounts frames_;
  SmokeView view_;
  Instant view_until_ = Instant::min();
};

}  // namespace lookout
