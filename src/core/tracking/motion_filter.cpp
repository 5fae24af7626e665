#include "core/tracking/motion_filter.hpp"

#include <Eigen/Geometry>
#include <Eigen/LU>
#include <cmath>

namespace lookout {
namespace {

// Range and bearing are far from linear, and at last undefined, where the sigma points surround the sensor.
// It is taken to stand at least this many standard deviations away, along the same line of sight.
constexpr double kLeastRangeInSigmas = 4;

constexpr double kUsualCurveS = 2;  // The turn rate fades over this time.

// The first two columns of the Cholesky factor. The other two move the velocity alone, so their four sigma
// points are observed just as the mean is.
Eigen::Matrix<double, 4, 2> PositionColumnsOfRoot(const Eigen::Matrix4d& covariance) {
  Eigen::Matrix<double, 4, 2> root;
  root.col(0) = covariance.col(0) / std::sqrt(covariance(0, 0));
  const Eigen::Vector4d rest = covariance.col(1) - root(1, 0) * root.col(0);
  root.col(1) = rest / std::sqrt(rest(1));
  return root;
}

}  // namespace

MotionFilter::MotionFilter(const Eigen::Vector2d& position_m, double position_sigma_m, double speed_sigma_mps)
    : state_(position_m.x(), position_m.y(), 0, 0),
      covariance_(Eigen::Vector4d(position_sigma_m, position_sigma_m, speed_sigma_mps, speed_sigma_mps)
                      .cwiseAbs2()
                      .asDiagonal()) {}

// Straight motion is linear, so the unscented transform has this closed form.
void MotionFilter::Predict(double seconds, const Agility& agility) {
  if (agility.turn_rate_sigma_radps > 0) {
    Steer(seconds, agility.turn_rate_sigma_radps);
  } else {
    turn_ = {};
    state_.head<2>() += seconds * state_.tail<2>();
    covariance_.topRows<2>() += seconds * covariance_.bottomRows<2>();
    covariance_.leftCols<2>() += seconds * covariance_.rightCols<2>();
  }

  const double speed_mps = agility.acceleration_sigma_mps2 * seconds;
  const double distance_m = speed_mps * seconds / 2;
  for (int axis = 0; axis < 2; ++axis) {
    covariance_(axis, axis) += distance_m * distance_m;
    covariance_(axis, axis + 2) += distance_m * speed_mps;
    covariance_(axis + 2, axis) += distance_m * speed_mps;
    covariance_(axis + 2, axis + 2) += speed_mps * speed_mps;
  }
}

// Along an arc, linearised in the turn rate.
void MotionFilter::Steer(double seconds, double turn_rate_sigma_radps) {
  const double usual_variance = turn_rate_sigma_radps * turn_rate_sigma_radps;
  if (turn_.variance == 0) turn_.variance = usual_variance;
  const double kept = std::exp(-seconds / kUsualCurveS);
  const double turning_s = kUsualCurveS * (1 - kept);

  const Eigen::Matrix2d half_turn = Eigen::Rotation2Dd(turn_.rate_radps * turning_s / 2).toRotationMatrix();
  Eigen::Matrix4d by_state = Eigen::Matrix4d::Identity();
  by_state.topRightCorner<2, 2>() = seconds * half_turn;
  by_state.bottomRightCorner<2, 2>() = half_turn * half_turn;
  state_ = by_state * state_;
  const Eigen::Vector2d aside_m = turning_s * Eigen::Vector2d(-state_[3], state_[2]);
  Eigen::Vector4d by_rate;
  by_rate << seconds / 2 * aside_m, aside_m;

  const Eigen::Vector4d carried = by_state * turn_.covariance;
  const Eigen::Vector4d with_rate = carried + turn_.variance * by_rate;
  covariance_ = by_state * covariance_ * by_state.transpose() + with_rate * by_rate.transpose() +
                by_rate * carried.transpose();
  turn_ = {kept * turn_.rate_radps, std::lerp(usual_variance, turn_.variance, kept * kept), kept * with_rate};
}

void MotionFilter::Correct(const PolarObservation& observation, const MatchDoubt& doubt) {
  const Eigen::Vector2d seen_m = observation.position_m + doubt.offset_m;
  const Eigen::Vector2d sight_m = seen_m - observation.sensor_m;
  const double distance_m = sight_m.norm();
  const Eigen::Vector2d ahead =
      distance_m > 0 ? Eigen::Vector2d(sight_m / distance_m) : Eigen::Vector2d::UnitX();
  const double range_m =
      std::max(distance_m, kLeastRangeInSigmas * std::sqrt(covariance_(0, 0) + covariance_(1, 1)));

  // Range and bearing less the observed ones: bearings are near zero, and so average without wrapping.
  const auto observe = [&](const Eigen::Vector2d& position_m) {
    const Eigen::Vector2d offset_m = position_m - seen_m;
    const double x_m = range_m + ahead.dot(offset_m);
    const double y_m = ahead.x() * offset_m.y() - ahead.y() * offset_m.x();
    return Eigen::Vector2d(std::sqrt(x_m * x_m + y_m * y_m) - range_m, std::atan2(y_m, x_m));
  };

  // Eight sigma points of equal weight, two standard deviations out.
  constexpr double kWeight = 1.0 / 8;
  const Eigen::Matrix<double, 4, 2> steps = 2 * PositionColumnsOfRoot(covariance_);
  Eigen::Matrix4d deviations;
  deviations << steps, -steps;
  Eigen::Matrix<double, 2, 4> observed;
  for (int i = 0; i < 4; ++i) observed.col(i) = observe(position_m() + deviations.col(i).head<2>());
  Eigen::Vector2d central = observe(position_m());
  const Eigen::Vector2d mean = kWeight * (observed.rowwise().sum() + 4 * central);
  observed.colwise() -= mean;
  central -= mean;

  Eigen::Matrix2d spread = kWeight * (observed * observed.transpose() + 4 * central * central.transpose());
  spread.diagonal() +=
      Eigen::Vector2d(observation.range_sigma_m, observation.across_sigma_m / range_m).cwiseAbs2();
  const Eigen::Matrix<double, 4, 2> cross = kWeight * deviations * observed.transpose();
  const Eigen::Matrix<double, 4, 2> gain = cross * spread.inverse();

  const Eigen::Vector4d step = -gain * mean;
  state_ += doubt.detected * step;
  Eigen::Matrix4d learned = gain * cross.transpose();
  if (doubt.detected < 1 || !doubt.spread_m2.isZero()) {
    Eigen::Matrix2d to_polar;
    to_polar << ahead.x(), ahead.y(), -ahead.y() / range_m, ahead.x() / range_m;
    const Eigen::Matrix<double, 4, 2> plane_gain = gain * to_polar;
    learned -= plane_gain * doubt.spread_m2 * plane_gain.transpose() +
               (1 - doubt.detected) * step * step.transpose();
    learned *= doubt.detected;
  }

  // The turn rate is observed only through the position, and so learns in proportion to it.
  if (turn_.variance > 0) {
    const Eigen::Vector2d per_metre =
        covariance_.topLeftCorner<2, 2>().inverse() * turn_.covariance.head<2>();
    turn_.rate_radps += doubt.detected * per_metre.dot(step.head<2>());
    turn_.variance -= per_metre.dot(learned.topLeftCorner<2, 2>() * per_metre);
    turn_.covariance -= learned.leftCols<2>() * per_metre;
  }
  covariance_ -= (learned + learned.transpose()) / 2;
}

}  // namespace lookout
