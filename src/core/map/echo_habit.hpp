#pragma once

#include <algorithm>
#include <cmath>

namespace lookout {

// How often the floor leaves a slice without an echo by chance, as a glossy one does at flat angles.
class EchoHabit {
 public:
  void Add(bool is_silent) {
    constexpr float kRememberedSlices = 1024;
    count_ = std::min(count_ + 1, kRememberedSlices);
    silent_share_ += (static_cast<float>(is_silent) - silent_share_) / count_;
  }

  // Whether chance can silence so many slices in a row. What it cannot must not be added, or a dirty window
  // would become the habit.
  [[nodiscard]] bool Explains(int silent_run) const {
    constexpr int kShortestDarkRun = 3;
    constexpr float kNever = 1e-7F;
    return silent_run < kShortestDarkRun || std::pow(silent_share_, static_cast<float>(silent_run)) > kNever;
  }

  [[nodiscard]] bool answers() const {
    constexpr float kMostSilentShare = 0.1F;
    return silent_share_ < kMostSilentShare;
  }

 private:
  float count_ = 4;  // It takes some echoes to outweigh the first guess.
  float silent_share_ = 1;
};

}  // namespace lookout
