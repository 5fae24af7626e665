#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/perception/perception.hpp"
#include "faults/rig/checker.hpp"
#include "faults/rig/reel.hpp"

namespace lookout {

class SnapshotEncoder;

// Perception and the encoder on a simulated clock, with the checker on every message.
class SimulatedRig : private PerceptionObserver {
 public:
  explicit SimulatedRig(const Reel& reel, const std::vector<std::string>& settings = {});
  ~SimulatedRig() override;

  // One packet's time passes. Throws Violation.
  void Step(bool is_lost = false);

  [[nodiscard]] Instant now() const { return now_; }
  [[nodiscard]] const v1::Snapshot& latest() const { return latest_; }
  [[nodiscard]] const Checker& checker() const { return checker_; }

  ReelPlayer sensor;
  std::function<void(const v1::Snapshot&)> on_snapshot;

 private:
  void OnSnapshot(const Snapshot& snapshot) override;

  Perception perception_;
  std::unique_ptr<SnapshotEncoder> encoder_;
  Checker checker_;
  v1::Snapshot latest_;
  bool is_checked_ = true;
  Instant now_{std::chrono::days(400)};  // An uptime that no float could hold.
};

}  // namespace lookout
