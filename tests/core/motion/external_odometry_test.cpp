#include "core/motion/external_odometry.hpp"

#include <gtest/gtest.h>

#include <limits>

#include "support/property.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

OdometrySample Rolling(int step) {
  const Instant time(step * 20ms);
  return {.time = time, .arrival = time + 1ms, .pose = {{0.04 * step, 0}, 0}, .twist = {}};
}

TEST(ExternalOdometry, DerivesTheTwistOfAnyArcFromItsPoses) {
  ExpectProperty([] {
    const Twist twist(*rc::gen::inRange(-300, 300) / 10.0, 0, *rc::gen::inRange(-20, 20) / 10.0);
    ExternalOdometry odometry;
    OdometrySample sample = Rolling(0);
    for (int step = 0; step < 50; ++step, sample.time += 20ms, sample.arrival += 20ms) {
      odometry.Add(sample);
      sample.pose = sample.pose * Travel(twist, 0.02);
    }
    RC_ASSERT(odometry.counts().accepted == 49U);
    RC_ASSERT((odometry.Fresh(sample.time)->twist - twist).norm() < 1e-6);
  });
}

TEST(ExternalOdometry, BadSamplesAreCountedAndLeaveThePathAsItWas) {
  ExternalOdometry odometry;
  for (int step = 0; step <= 100; ++step) {
    OdometrySample sample = Rolling(step);
    if (step == 20) sample.pose.position_m.y() = std::numeric_limits<double>::quiet_NaN();
    if (step == 25) sample.twist = Twist(0, 0, std::numeric_limits<double>::infinity());
    if (step == 30) sample.time -= 1s;
    if (step == 35) sample.time += 1h;
    if (step == 40) sample.pose.position_m.y() = 0.5;
    if (step >= 60) sample.pose = PlanarPose{{-7, 3}, 1} * sample.pose;  // Its frame was reset.
    odometry.Add(sample);
  }
  EXPECT_EQ(odometry.counts().invalid, 2);
  EXPECT_EQ(odometry.counts().late, 2);
  EXPECT_EQ(odometry.counts().jumped, 3);
  const MotionEstimate& estimate = *odometry.Fresh(Instant(2s));
  EXPECT_LT((estimate.pose.position_m - Eigen::Vector2d(4, 0)).norm(), 0.05);
  EXPECT_NEAR(estimate.twist.x(), 2, 1e-6);
  EXPECT_EQ(odometry.Fresh(Instant(2300ms)), nullptr);
}

TEST(ExternalOdometry, TheWayGoneInAGapIsKept) {
  ExternalOdometry odometry;
  for (const int step : {0, 1, 25}) {
    OdometrySample sample = Rolling(step);
    sample.twist = Twist(2, 0, 0);
    odometry.Add(sample);
  }
  EXPECT_NEAR(odometry.Fresh(Instant(500ms))->pose.position_m.x(), 1, 1e-6);
}

}  // namespace
}  // namespace lookout
