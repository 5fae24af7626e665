#include "lab/proving/pose_judge.hpp"

#include <algorithm>
#include <utility>

namespace lookout {

void PoseTally::operator+=(const PoseTally& other) {
  resets += other.resets;
  unflagged += other.unflagged;
  for (const auto sum : {&PoseTally::snapshots, &PoseTally::uncertain, &PoseTally::within_bound,
                         &PoseTally::end_error_m, &PoseTally::path_m})
    this->*sum += other.*sum;
  worst_error_m = std::max(worst_error_m, other.worst_error_m);
}

void PoseJudge::Judge(const Snapshot& snapshot, double driven_m) {
  constexpr double kStartsInS = 0.5;
  constexpr double kWrongMps = 0.3;
  constexpr double kWrongForS = 0.3;
  constexpr double kChi2Of99Percent = 9.21;
  const double time_s = Seconds(snapshot.time.time_since_epoch());
  const bool is_wrong =
      (snapshot.ego.velocity_mps - vehicle_.StateAt(time_s).velocity_mps).norm() > kWrongMps;
  if (!is_wrong || !snapshot.motion.is_known) {
    right_s_ = time_s;
    is_counted_ = false;
  } else if (time_s - right_s_ > kWrongForS && !std::exchange(is_counted_, true)) {
    ++tally_.unflagged;
  }
  if (time_s < kStartsInS) return;

  const Eigen::Vector2d error_m =
      snapshot.ego.pose.position_m - (into_odometry_ * vehicle_.PoseAt(time_s)).translation().head<2>();
  tally_.resets = static_cast<int>(snapshot.motion.reset_count);
  tally_.snapshots += 1;
  tally_.uncertain += snapshot.motion.is_known ? 0 : 1;
  tally_.within_bound +=
      error_m.dot(snapshot.space.covariance.topLeftCorner<2, 2>().inverse() * error_m) < kChi2Of99Percent ? 1
                                                                                                          : 0;
  tally_.worst_error_m = std::max(tally_.worst_error_m, error_m.norm());
  tally_.end_error_m = tally_.uncertain == 0 ? error_m.norm() : 0;
  tally_.path_m = tally_.uncertain == 0 ? driven_m : 0;
}

}  // namespace lookout
