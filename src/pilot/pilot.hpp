#pragma once

#include <optional>

#include "core/base/time.hpp"
#include "lookout/v1/command.pb.h"
#include "pilot/navigation/policy.hpp"
#include "pilot/navigation/sarl.hpp"
#include "pilot/route_finder.hpp"

namespace lookout {

struct PilotOptions {
  Eigen::Vector2d goal_m =
      Eigen::Vector2d::Zero();  // In the vehicle frame of the first snapshot that it drives by.
  float radius_m = 0.3F;
  float top_speed_mps = 1;
  bool is_social = false;  // It makes collisions a little likelier.
};

// Turns snapshots into commands. It knows no socket and no clock but the snapshots'.
class Pilot {
 public:
  Pilot(const PilotOptions& options, const Policy& policy);

  // Null stands for silence.
  v1::VelocityCommand Steer(const v1::Snapshot* snapshot);

  // For just after a command has been sent: it may take some tens of milliseconds.
  void Learn() { social_.Learn(); }

 private:
  // The odometry frame that the goal is known in.
  struct Mission {
    std::uint64_t run_id = 0;
    std::uint32_t reset_count = 0;
    Eigen::Vector2d start_m;
    Eigen::Vector2d goal_m;
    float least_distance_m = 0;
    Duration stalled{};  // Since it last came nearer.
  };

  v1::VelocityCommand::State Drive(const v1::Snapshot& snapshot);
  [[nodiscard]] Situation SituationIn(const Outlook& outlook, const Eigen::Vector2f& way_m) const;
  void WatchPeople(const Situation& situation, Instant now);

  PilotOptions options_;
  Sarl sarl_;
  SocialModule social_;
  RouteFinder route_finder_;
  std::optional<Mission> mission_;
  Eigen::Vector2f velocity_mps_ = Eigen::Vector2f::Zero();  // Along the odometry frame's axes.
  Instant driven_;
  Instant decision_due_;
  Instant step_due_;
};

}  // namespace lookout
