#pragma once

#include "core/perception/snapshot.hpp"
#include "lab/simulation/vehicle.hpp"

namespace lookout {

struct PoseTally {
  int resets = 0;
  int unflagged = 0;  // Times that the velocity was over 0.3 m/s wrong for 0.3 s, with no word of doubt.
  double snapshots = 0;
  double uncertain = 0;
  double within_bound = 0;  // The true position lay inside the 99 % ellipse.
  double worst_error_m = 0;

  // Of the runs in which the motion was known throughout, summed.
  double end_error_m = 0;
  double path_m = 0;

  void operator+=(const PoseTally& other);
};

// Compares Lookout's poses with the truth.
class PoseJudge {
 public:
  explicit PoseJudge(const Vehicle& vehicle)
      : vehicle_(vehicle), into_odometry_(vehicle.PoseAt(0).inverse()) {}

  void Judge(const Snapshot& snapshot, double driven_m);

  [[nodiscard]] const PoseTally& tally() const { return tally_; }

 private:
  const Vehicle& vehicle_;
  Eigen::Isometry3d into_odometry_;
  double right_s_ = 0;  // When the velocity was last right, or flagged.
  bool is_counted_ = false;
  PoseTally tally_;
};

}  // namespace lookout
