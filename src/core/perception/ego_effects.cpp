#include "core/perception/ego_effects.hpp"

#include <Eigen/LU>

namespace lookout {

void AddEgoDoubt(Snapshot& snapshot) {
  constexpr float kTwoSigmasSquared = 4;
  const Eigen::Matrix3f doubt = snapshot.motion.twist_covariance.cast<float>();
  if (doubt.isZero(0)) return;
  for (TrackReport& track : snapshot.tracks) {
    Eigen::Matrix<float, 2, 3> effect;
    effect << 1, 0, -track.box.centre_m.y(), 0, 1, track.box.centre_m.x();
    const Eigen::Matrix2f added = effect * doubt * effect.transpose();
    track.covariance.bottomRightCorner<2, 2>() += (added + added.transpose()) / 2;
    if (!snapshot.motion.is_known &&
        track.velocity_mps.dot(added.inverse() * track.velocity_mps) < kTwoSigmasSquared) {
      track.moving = false;
    }
  }
}

void MarkCarried(const Mount& mount, float sensor_height_m, Snapshot& snapshot) {
  constexpr float kWithinM = 3;
  constexpr float kMostPaceError = 0.3F;
  const Twist twist(snapshot.ego.velocity_mps.x(), snapshot.ego.velocity_mps.y(),
                    snapshot.ego.yaw_rate_radps);
  for (TrackReport& track : snapshot.tracks) {
    if (!track.moving || track.kind != Kind::kUnknown) continue;
    const bool is_close =
        (track.box.centre_m - mount.position_m.head<2>()).norm() + track.box.length_m / 2 < kWithinM;
    const bool hangs = track.bottom_m > mount.position_m.z() - sensor_height_m * 2 / 3;
    const Eigen::Vector2f pace_mps = VelocityAt(twist, track.box.centre_m.cast<double>()).cast<float>();
    if (!is_close || !hangs || (track.velocity_mps - pace_mps).norm() > kMostPaceError * pace_mps.norm())
      continue;
    track.carried = true;
    track.moving = false;
  }
}

}  // namespace lookout
