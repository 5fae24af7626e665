#pragma once

#include <optional>

#include "core/perception/snapshot.hpp"
#include "lab/simulation/vehicle.hpp"

namespace lookout {

struct PoseTally {
  int resets = 0;
  double end_error_m = 0;  // Summed over the runs.
  double worst_error_m = 0;

  void operator+=(const PoseTally& other) {
    resets += other.resets;
    end_error_m += other.end_error_m;
    worst_error_m = std::max(worst_error_m, other.worst_error_m);
  }
};

// Compares Lookout's poses with the truth, seen from above.
class PoseJudge {
 public:
  explicit PoseJudge(const Vehicle& vehicle) : vehicle_(vehicle), into_odometry_(vehicle.StateAt(0).pose.Inverse()) {}

  void Judge(const Snapshot& snapshot) {
    const PlanarPose truth = into_odometry_ * vehicle_.StateAt(Seconds(snapshot.time.time_since_epoch())).pose;
    tally_.resets = static_cast<int>(snapshot.motion.reset_count);
    tally_.end_error_m = (snapshot.ego.pose.position_m - truth.position_m).norm();
    tally_.worst_error_m = std::max(tally_.worst_error_m, tally_.end_error_m);
  }

  [[nodiscard]] const PoseTally& tally() const { return tally_; }

 private:
  const Vehicle& vehicle_;
  PlanarPose into_odometry_;
  PoseTally tally_;
};

}  // namespace lookout
