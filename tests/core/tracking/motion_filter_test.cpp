#include "core/tracking/motion_filter.hpp"

#include <gtest/gtest.h>

#include <Eigen/Cholesky>
#include <Eigen/Geometry>
#include <cmath>
#include <random>

#include "core/geometry/angles.hpp"
#include "support/property.hpp"

namespace lookout {
namespace {

TEST(MotionFilter, PredictionSpreadsAsWorkedOutByHand) {
  MotionFilter filter({1, 2}, 0.5, 2);
  filter.Predict(0.5, {2});
  EXPECT_DOUBLE_EQ(filter.covariance()(0, 0), 0.25 + 1 + 0.0625);
  EXPECT_DOUBLE_EQ(filter.covariance()(1, 3), 2 + 0.25);
  EXPECT_DOUBLE_EQ(filter.covariance()(2, 2), 4 + 1);
  EXPECT_DOUBLE_EQ(filter.covariance()(0, 1), 0);
}

TEST(MotionFilter, TrustsRangeAndBearingEachByItsOwnNoise) {
  MotionFilter filter({0, 50}, 0.1, 1);
  filter.Correct(
      {.sensor_m = {0, 0}, .position_m = {0.2, 50.2}, .range_sigma_m = 0.1, .across_sigma_m = 0.3});
  EXPECT_NEAR(filter.position_m().y(), 50.1, 0.002);
  EXPECT_NEAR(filter.position_m().x(), 0.02, 0.002);
}

TEST(MotionFilter, FollowsAStraightWayFromAnySideEvenThroughTheSensor) {
  ExpectProperty([] {
    const auto heading_rad = Radians<double>(*rc::gen::resize(100, rc::gen::inRange(0, 360)));
    const Eigen::Vector2d way(std::cos(heading_rad), std::sin(heading_rad));
    const Eigen::Vector2d sensor_m(4e5, -3e5);
    const Eigen::Vector2d start_m = sensor_m - 4 * way + Eigen::Vector2d(*rc::gen::inRange(-9, 9), 0);
    MotionFilter filter(start_m, 0.1, 9);
    for (int step = 1; step <= 40; ++step) {
      filter.Predict(0.1, {2});
      filter.Correct({sensor_m, start_m + 0.2 * step * way, 0.1, 0.1});
      RC_ASSERT(filter.covariance().llt().info() == Eigen::Success);
    }
    RC_ASSERT((filter.velocity_mps() - 2 * way).norm() < 0.02);
  });
}

TEST(MotionFilter, ItsCovarianceMatchesItsErrors) {
  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  const auto noise = [&] { return Eigen::Vector2d{normal(random), normal(random)}; };
  Eigen::Vector4d truth(20, 0, 0, 0);
  MotionFilter filter(truth.head<2>(), 0.1, 1);
  constexpr int kSteps = 2000;
  double sum = 0;
  for (int step = 0; step < kSteps; ++step) {
    const Eigen::Vector2d change_mps = 0.2 * noise();
    truth.head<2>() += 0.1 * (truth.tail<2>() + change_mps / 2);
    truth.tail<2>() += change_mps;
    filter.Predict(0.1, {2});
    filter.Correct({{0, 0}, truth.head<2>() + 0.1 * noise(), 0.1, 0.1});
    Eigen::Vector4d error;
    error << filter.position_m(), filter.velocity_mps();
    error -= truth;
    sum += error.dot(filter.covariance().llt().solve(error));
  }
  EXPECT_NEAR(sum / kSteps, 4, 0.4);  // Chi-squared with four degrees of freedom.
}

TEST(MotionFilter, FollowsACurveWithLessLagIfItMaySteer) {
  const auto velocity_error_mps = [](const Agility& agility) {
    MotionFilter filter({20, 0}, 0.1, 9);
    for (int step = 1; step <= 40; ++step) {
      filter.Predict(0.1, agility);
      filter.Correct({{0, 0}, Eigen::Rotation2Dd(0.04 * step) * Eigen::Vector2d(20, 0), 0.1, 0.1});
    }
    return (filter.velocity_mps() - Eigen::Rotation2Dd(1.6) * Eigen::Vector2d(0, 8)).norm();
  };
  EXPECT_GT(velocity_error_mps({2}), 0.7);
  EXPECT_LT(velocity_error_mps({2, 0.4}), 0.2);
}

// P = R = 1, so the gain is a half. x = 0.8 * 0.5 * 1; P = 1 - 0.8 * 0.5 + 0.25 * (0.8 * (1 + 1) - 0.64).
TEST(MotionFilter, ADoubtfulMatchCountsAsWorkedOutByHand) {
  MotionFilter filter({1000, 0}, 1, 1);
  filter.Correct({{0, 0}, {1002, 0}, 1, 1}, {0.8, {-1, 0}, Eigen::Matrix2d::Identity()});
  EXPECT_NEAR(filter.position_m().x(), 1000.4, 1e-3);
  EXPECT_NEAR(filter.covariance()(0, 0), 0.84, 1e-3);
  EXPECT_NEAR(filter.covariance()(1, 1), 0.8, 1e-3);
}

}  // namespace
}  // namespace lookout
