#pragma once

#include <optional>

#include "core/perception/health.hpp"
#include "core/perception/pace_watch.hpp"
#include "core/perception/repeat_watch.hpp"

namespace lookout {

// Notices a lidar whose packets are sound, but do not show the present.
class StreamWatch {
 public:
  // Without noise, a still scene cannot be told from a frozen one.
  explicit StreamWatch(bool has_noise) : has_noise_(has_noise) {}

  void Add(const RayBatch& packet) {
    if (!packet.stamp) return;
    pace_.Add(*packet.stamp, packet.arrival);
    if (has_noise_) repeats_.Add(packet);
  }

  // As of the last packet.
  [[nodiscard]] std::optional<Reason> fault() const {
    if (repeats_.is_frozen()) return Reason::kFrozenStream;
    if (pace_.has_wrong_rate()) return Reason::kWrongRate;
    if (pace_.is_late()) return Reason::kLateStream;
    return std::nullopt;
  }

 private:
  bool has_noise_;
  PaceWatch pace_;
  RepeatWatch repeats_;
};

}  // namespace lookout
