#pragma once

#include <Eigen/Core>

#include "core/motion/kinematics.hpp"

namespace lookout {

// How far the map itself may lie from the truth where the vehicle is. The filter knows only the vehicle's
// place in the map, whose every surface inherits the error of the pose that it was seen from.
class MapDoubt {
 public:
  // Errors are of position and then attitude, along the map's axes.
  [[nodiscard]] Matrix6d covariance() const {
    Matrix6d sum = settled_;
    sum.topLeftCorner<3, 3>() += coasted_m_ * coasted_m_ * coasted_along_;
    return sum;
  }

  void Drive(const Eigen::Vector3d& way_m) {
    // The spread after a metre, as measured on the proving ground and the real drives.
    constexpr double kShiftM = 0.012;
    constexpr double kTurnRad = 4e-4;
    Matrix6d onward = Matrix6d::Identity();
    onward.topRightCorner<3, 3>() << 0, way_m.z(), -way_m.y(), -way_m.z(), 0, way_m.x(), way_m.y(),
        -way_m.x(), 0;
    settled_ = onward * settled_ * onward.transpose();
    settled_.diagonal().head<3>().array() += kShiftM * kShiftM * way_m.norm();
    settled_.diagonal().tail<3>().array() += kTurnRad * kTurnRad * way_m.norm();
  }

  // An unknown velocity errs the same way all along, so its spread adds up, and not its variance.
  void Coast(double sigma_m, const Eigen::Matrix3d& projector) {
    coasted_along_ = (coasted_along_ * coasted_m_ + projector * sigma_m) / (coasted_m_ + sigma_m + 1e-12);
    coasted_m_ += sigma_m;
  }

  // The coasting is over, and the map goes on from where it ended; or the old place was found again.
  void Keep(const Matrix6d& more = Matrix6d::Zero()) {
    settled_ = covariance() + more;
    coasted_m_ = 0;
  }
  void Mend() { coasted_m_ = 0; }

  [[nodiscard]] double coasted_m() const { return coasted_m_; }

 private:
  // The first turns are placed by a twist that was found from them alone.
  Matrix6d settled_ =
      (Vector6d() << 0.03, 0.03, 0.03, 0.005, 0.005, 0.003).finished().cwiseAbs2().asDiagonal();
  double coasted_m_ = 0;
  Eigen::Matrix3d coasted_along_ = Eigen::Matrix3d::Zero();
};

}  // namespace lookout
