#include "lab/simulation/trajectory.hpp"

#include <gmock/gmock.h>

#include "core/geometry/angles.hpp"
#include "support/property.hpp"

namespace lookout {
namespace {

void ExpectAt(const Trajectory& trajectory, double time_s, double x_m, double y_m, double heading_deg) {
  const PlanarPose pose = trajectory.At(time_s).pose;
  EXPECT_NEAR(pose.position_m.x(), x_m, 1e-6) << time_s;
  EXPECT_NEAR(pose.position_m.y(), y_m, 1e-6) << time_s;
  EXPECT_NEAR(WrapAngle(pose.heading_rad - Radians(heading_deg)), 0, 1e-6) << time_s;
}

TEST(Trajectory, YawRateBendsAVelocityIntoACircle) {
  const Trajectory circle({.vx_mps = 2, .yaw_rate_radps = 0.5});
  ExpectAt(circle, std::numbers::pi, 4, 4, 90);
  ExpectAt(circle, 4 * std::numbers::pi, 0, 0, 0);
}

TEST(Trajectory, WaitsTurnsAndStaysAtTheEnd) {
  const Trajectory walk({.path = {{0, 0}, {8, 0, 4}, {8, 8}}, .speed_mps = 2});
  ExpectAt(walk, 2, 4, 0, 0);
  ExpectAt(walk, 6, 8, 0, 45);
  ExpectAt(walk, 10, 8, 4, 90);
  ExpectAt(walk, 1000, 8, 8, 90);
  EXPECT_TRUE(walk.At(1000).velocity_mps.isZero());
}

TEST(Trajectory, LoopRepeatsFromItsHeadStart) {
  const Trajectory laps({.path = {{0, 0}, {10, 0}}, .speed_mps = 1, .loop = true, .head_start_s = 15});
  ExpectAt(laps, 0, 5, 0, 180);
  ExpectAt(laps, 20'000'010, 5, 0, 0);
}

TEST(Trajectory, VelocityIsTheRateOfChangeOfPositionOnAnyPath) {
  ExpectProperty([] {
    const auto pick = [](int end) { return *rc::gen::resize(100, rc::gen::inRange(0, end)); };
    Motion motion{.speed_mps = 0.5 + pick(5), .loop = pick(2) == 1};
    for (int count = 1 + pick(5); count > 0; --count) {
      motion.path.push_back({2.0 * pick(3), 2.0 * pick(3), 1.0 * pick(2)});
    }
    const Trajectory trajectory(motion);
    double worst_m = 0;
    MotionState before = trajectory.At(0);
    for (int step = 1; step < 1500; ++step) {
      const MotionState now = trajectory.At(0.01 * step);
      const Eigen::Vector2d expected_m =
          before.pose.position_m + 0.005 * (before.velocity_mps + now.velocity_mps);
      worst_m = std::max((now.pose.position_m - expected_m).norm(), worst_m);
      before = now;
    }
    RC_ASSERT(worst_m < 1e-3);
  });
}

}  // namespace
}  // namespace lookout
