#pragma once

#include <optional>
#include <string>
#include <vector>

#include "apps/daemon/line_budget.hpp"
#include "apps/daemon/receiver.hpp"
#include "core/base/time.hpp"
#include "core/perception/health.hpp"

namespace lookout {

// As in "is missing: check its cable".
std::string InWords(const CameraHealth& camera, const CameraOptions& options);

// Words the changes of health for the log, with what to check, and no more often than a person can read.
class HealthLog {
 public:
  HealthLog(std::vector<BoundPort> ports, Instant start, std::vector<CameraOptions> cameras = {});

  // Empty if there is nothing new to say, or if it has to wait for a later call.
  std::optional<std::string> Update(const Health& health, Instant now);

  // In one line.
  [[nodiscard]] std::string Describe(const Health& health) const;

 private:
  struct Verdict {
    Status status;
    Reasons reasons;
    bool has_strangers = false;
    CameraState camera = CameraState::kOk;
    bool operator==(const Verdict&) const = default;
  };

  std::vector<BoundPort> ports_;
  std::vector<CameraOptions> cameras_;
  Instant start_;
  LineBudget budget_;
  std::vector<Verdict> told_;
};

}  // namespace lookout
