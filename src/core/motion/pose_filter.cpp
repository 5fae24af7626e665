#include "core/motion/pose_filter.hpp"

#include <Eigen/Dense>
#include <cmath>

namespace lookout {
namespace {

// How far each wanders in a second, as a random walk.
const Eigen::Vector3d kVelocityWanderMps(0.4, 0.3, 0.2);
const Eigen::Vector3d kRateWanderRadps(0.1, 0.1, 0.2);
constexpr double kWanderByRocking = 1.2;    // More, for each rad/s of it.
constexpr double kWanderBySwerving = 0.25;  // And for each rad/s².
constexpr double kAidedVelocityWanderMps = 0.12;
constexpr double kGyroBiasWanderRadps = 2e-4;
constexpr double kGravityWanderMps2 = 0.05;
constexpr double kWheelScaleWander = 1e-3;

// Beyond these a linear filter means nothing, and their growth is accounted for elsewhere.
const MotionStep kWidestSigmas = (MotionStep() << 1, 1, 1, 0.3, 0.3, 0.3, 3, 3, 1, 1, 1, 2).finished();

constexpr double kUnshownSigma = 0.25;  // In m/s or rad/s.
constexpr double kDiesAwayS = 0.1;

constexpr double kHardestSwerveRadps2 = 6;
constexpr double kSwerveLastsS = 0.08;
constexpr double kAgreesWithinChi2 = 16;  // Of three dimensions: all but one true reading in a thousand.

Eigen::Matrix3d CrossMatrix(const Eigen::Vector3d& vector) {
  return (Eigen::Matrix3d() << 0, -vector.z(), vector.y(), vector.z(), 0, -vector.x(), -vector.y(),
          vector.x(), 0)
      .finished();
}

}  // namespace

void PoseFilter::Isolate(int first, const auto& sigmas) {
  const auto count = sigmas.size();
  covariance_.middleRows(first, count).setZero();
  covariance_.middleCols(first, count).setZero();
  covariance_.diagonal().segment(first, count) = sigmas.cwiseAbs2();
}

PoseFilter::PoseFilter() {
  Isolate(kPosition, kWidestSigmas);
  Isolate(kWheelScales, Eigen::Vector2d(0.03, 0.08));
  ForgetImu();
}

void PoseFilter::ForgetImu() {
  gyro_bias_radps_.setZero();
  gravity_mps2_.reset();
  Isolate(kGyroBias, Eigen::Vector3d::Constant(0.015));
  Isolate(kGravity, Eigen::Vector3d::Constant(2));
}

void PoseFilter::Reset(const Kinematics& motion, const MotionStep& sigmas) {
  motion_ = motion;
  Isolate(kPosition, sigmas);
}

void PoseFilter::Settle(const Eigen::Vector3d& up) {
  const Eigen::Vector3d own_up = motion_.attitude.conjugate() * up;
  motion_.attitude *= RotationBy(Eigen::Vector3d::UnitZ().cross(own_up));
  motion_.velocity_mps.z() = 0;
  motion_.rate_radps.head<2>().setZero();
}

void PoseFilter::Predict(Instant now, const std::optional<Eigen::Vector3d>& felt_mps2) {
  const double seconds = Seconds(now - motion_.time);
  const Eigen::Matrix3d into_vehicle =
      motion_.At(motion_.time + (now - motion_.time) / 2).attitude.conjugate().toRotationMatrix();
  // Applies a change of the error state to both sides of the covariance, a few rows at a time.
  const auto transform = [&](const auto& change_rows) {
    change_rows();
    covariance_.transposeInPlace();
    change_rows();
  };
  const auto rows = [&](int first) { return covariance_.middleRows<3>(first); };

  State wander = State::Zero();
  wander.segment<14>(kVelocity) << kVelocityWanderMps, kRateWanderRadps,
      Eigen::Vector3d::Constant(kGyroBiasWanderRadps), Eigen::Vector3d::Zero(), kWheelScaleWander,
      kWheelScaleWander;
  // A body that rocks changes its rates of roll and pitch far faster than one that glides.
  constexpr double kRockingLastsS = 0.5;
  rocking_rad2ps2_ += (motion_.rate_radps.head<2>().array().square() - rocking_rad2ps2_) *
                      std::min(seconds / kRockingLastsS, 1.0);
  wander.segment<2>(kRate).array() += kWanderByRocking * rocking_rad2ps2_.sqrt();
  wander[kRate + 2] += kWanderBySwerving * std::min(std::abs(swerving_radps2_), kHardestSwerveRadps2);
  swerving_radps2_ *= std::exp(-seconds / kSwerveLastsS);
  if (felt_mps2) {
    if (!gravity_mps2_) gravity_mps2_ = -into_vehicle.transpose() * *felt_mps2;
    const Eigen::Vector3d own_gravity_mps2 = into_vehicle * *gravity_mps2_;
    motion_.velocity_mps +=
        seconds * (*felt_mps2 + own_gravity_mps2 - motion_.rate_radps.cross(motion_.velocity_mps));
    transform([&] {
      rows(kVelocity) +=
          seconds * (into_vehicle * rows(kGravity) + CrossMatrix(own_gravity_mps2) * rows(kAttitude));
    });
    wander.segment<3>(kVelocity).setConstant(kAidedVelocityWanderMps);
    wander.segment<3>(kGravity).setConstant(kGravityWanderMps2);
  }
  // A ground vehicle neither climbs nor tips for long, so where nothing shows those motions they die away.
  for (const auto& [part, value] : {std::pair{kVelocity + 2, &motion_.velocity_mps.z()},
                                    {kRate + 0, &motion_.rate_radps.x()},
                                    {kRate + 1, &motion_.rate_radps.y()}}) {
    if (covariance_(part, part) > kUnshownSigma * kUnshownSigma) *value *= std::exp(-seconds / kDiesAwayS);
  }
  covariance_.diagonal() += wander.cwiseAbs2() * seconds;

  const Eigen::Matrix3d back = RotationBy(-motion_.rate_radps * seconds).toRotationMatrix();
  const Eigen::Matrix3d lever = CrossMatrix(motion_.velocity_mps * seconds);
  transform([&] {
    rows(kPosition) = (back * (rows(kPosition) - lever * rows(kAttitude)) + seconds * rows(kVelocity)).eval();
    rows(kAttitude) = (back * rows(kAttitude) + seconds * rows(kRate)).eval();
  });
  motion_ = motion_.At(now);

  State shrink = State::Ones();
  shrink.head<12>() = kWidestSigmas.cwiseQuotient(covariance_.diagonal().head<12>().cwiseSqrt()).cwiseMin(1);
  if (shrink.minCoeff() < 1) covariance_ = shrink.asDiagonal() * covariance_ * shrink.asDiagonal();
  KeepOnGround(seconds);
}

// Where no floor is in sight, as in a lift, one stray match would otherwise send the vehicle climbing for
// good.
void PoseFilter::KeepOnGround(double seconds) {
  constexpr double kUnheldM = 0.03;
  constexpr double kFastestHopMps = 0.4;
  constexpr double kSteepestHop = 0.2;
  constexpr double kHopDensityM2ps = 2e-5;
  constexpr int kClimb = kVelocity + 2;
  const Eigen::Vector3d& velocity_mps = motion_.velocity_mps;
  if (std::abs(velocity_mps.z()) > kFastestHopMps + kSteepestHop * velocity_mps.head<2>().norm())
    motion_.velocity_mps.z() = 0;
  if (seconds <= 0 || covariance_(kPosition + 2, kPosition + 2) < kUnheldM * kUnheldM) return;
  const State column = covariance_.col(kClimb);
  const State gain = column / (column[kClimb] + kHopDensityM2ps / seconds);
  covariance_ -= gain * column.transpose();
  Apply(-gain * velocity_mps.z());
}

void PoseFilter::Apply(const State& step) {
  motion_.Move(step.segment<6>(kPosition));
  motion_.Accelerate(step.segment<6>(kVelocity));
  swerving_radps2_ += step[kRate + 2] / kSwerveLastsS;
  gyro_bias_radps_ += step.segment<3>(kGyroBias);
  if (gravity_mps2_) *gravity_mps2_ += step.segment<3>(kGravity);
  wheel_scales_ += step.segment<2>(kWheelScales);
  covariance_ = ((covariance_ + covariance_.transpose()) / 2).eval();
}

MotionStep PoseFilter::StepFor(const MatchEvidence& evidence) const {
  const MotionMatrix own = covariance();
  return own * (MotionMatrix::Identity() + evidence.information.lazyProduct(own))
                   .partialPivLu()
                   .solve(evidence.pull);
}

void PoseFilter::Correct(const MatchEvidence& evidence) {
  const Eigen::Matrix<double, kSize, 12> columns = covariance_.leftCols<12>();
  const MotionMatrix inverse =
      (MotionMatrix::Identity() + evidence.information.lazyProduct(covariance())).inverse();
  const Eigen::Matrix<double, kSize, 12> gain = columns.lazyProduct(inverse);
  covariance_ -= gain.lazyProduct(evidence.information).eval().lazyProduct(columns.transpose());
  Apply(gain * evidence.pull);
}

bool PoseFilter::Observe(const Eigen::Matrix<double, 3, kSize>& slopes, const Eigen::Vector3d& surprise,
                         const Eigen::Vector3d& sigmas, bool is_trusted) {
  const Eigen::Matrix<double, kSize, 3> columns = covariance_.lazyProduct(slopes.transpose());
  const Eigen::Matrix3d inverse =
      (slopes.lazyProduct(columns) + Eigen::Matrix3d(sigmas.cwiseAbs2().asDiagonal())).inverse();
  if (surprise.dot(inverse * surprise) > kAgreesWithinChi2) return false;
  if (!is_trusted) return true;
  const Eigen::Matrix<double, kSize, 3> gain = columns * inverse;
  covariance_ -= gain.lazyProduct(columns.transpose());
  Apply(gain * surprise);
  return true;
}

bool PoseFilter::CorrectByGyro(const Eigen::Vector3d& rate_radps, double sigma_radps, bool is_trusted) {
  Eigen::Matrix<double, 3, kSize> slopes = decltype(slopes)::Zero();
  slopes.middleCols<3>(kRate).setIdentity();
  slopes.middleCols<3>(kGyroBias).setIdentity();
  return Observe(slopes, rate_radps - motion_.rate_radps - gyro_bias_radps_,
                 Eigen::Vector3d::Constant(sigma_radps), is_trusted);
}

bool PoseFilter::CorrectByWheels(const Twist& twist, const Eigen::Vector3d& sigmas, bool is_trusted) {
  const Eigen::Vector3d scales(wheel_scales_[0], 1, wheel_scales_[1]);
  const Twist own(motion_.velocity_mps.x(), motion_.velocity_mps.y(), motion_.rate_radps.z());
  Eigen::Matrix<double, 3, kSize> slopes = decltype(slopes)::Zero();
  slopes(0, kVelocity) = scales[0];
  slopes(1, kVelocity + 1) = scales[1];
  slopes(2, kRate + 2) = scales[2];
  // By the reading and not the estimate, whose noise would otherwise shrink the scales.
  slopes(0, kWheelScales) = twist.x() / scales[0];
  slopes(2, kWheelScales + 1) = twist.z() / scales[2];
  return Observe(slopes, twist - scales.cwiseProduct(own), sigmas, is_trusted);
}

void PoseFilter::Release(const Eigen::Vector3d& direction, double sigma_mps) {
  const Eigen::Matrix3d along = direction * direction.transpose();
  for (const int first : {kPosition, kVelocity}) {
    covariance_.middleRows<3>(first) -= (along * covariance_.middleRows<3>(first)).eval();
    covariance_.middleCols<3>(first) -= (covariance_.middleCols<3>(first) * along).eval();
  }
  covariance_.block<3, 3>(kVelocity, kVelocity) += along * sigma_mps * sigma_mps;
}

}  // namespace lookout
