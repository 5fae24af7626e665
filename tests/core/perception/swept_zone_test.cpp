#include "core/zones/swept_zone.hpp"

#include <gmock/gmock.h>

#include <limits>

#include "core/geometry/overlap.hpp"
#include "core/geometry/polygon.hpp"
#include "core/perception/zone_shaper.hpp"
#include "support/property.hpp"
#include "support/simulated_robot.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

Stopping CartStopping() {
  return {
      .outline = {{-0.5, -0.25}, {1, -0.25}, {1, 0.25}, {-0.5, 0.25}}, .margin_m = 0.1F, .reaction_s = 0.5F};
}

Zone SweptCartZone() {
  return {.name = "stop",
          .corners = StandingCorners(CartStopping()),
          .object_height_m = 0.8F,
          .stopping = CartStopping()};
}

void ExpectBounds(const ZoneCorners& corners, const Eigen::Vector2f& least_m, const Eigen::Vector2f& most_m) {
  const Eigen::AlignedBox2f bounds = BoundsOf(CornersOf(corners));
  EXPECT_LT((bounds.min() - least_m).norm(), 0.005) << bounds.min();
  EXPECT_LT((bounds.max() - most_m).norm(), 0.005) << bounds.max();
}

TEST(SweptZone, IsTheBodyAndMarginGrownOnlyTheWayThatItGoes) {
  ExpectBounds(StandingCorners(CartStopping()), {-0.6, -0.35}, {1.1, 0.35});
  // 1 m in the reaction time, and 2 m of braking.
  ExpectBounds(SweptCorners(CartStopping(), {2, 0, 0}, Twist::Zero()), {-0.6, -0.35}, {4.1, 0.35});
  ExpectBounds(SweptCorners(CartStopping(), Twist::Zero(), {-1, 0, 0}), {-1.6, -0.35}, {1.1, 0.35});
}

TEST(SweptZone, IsADiscWhenItSpins) {
  const Twist spin(0, 0, 50);
  const float radius_m = std::hypot(1.0F, 0.25F) + 0.1F;
  ExpectBounds(SweptCorners(CartStopping(), spin, spin), {-radius_m, -radius_m}, {radius_m, radius_m});
}

TEST(SweptZone, IsConvexAndHoldsEveryPlaceThatABrakingVehicleReaches) {
  ExpectProperty(
      [] {
        const auto any = [](double least, double most) {
          return least + (most - least) * *rc::gen::resize(100, rc::gen::inRange(0, 1001)) / 1000;
        };
        const auto often_zero = [&](double most) { return any(0, 1) < 0.3 ? 0 : any(-most, most); };
        Stopping stopping{.outline = {},
                          .margin_m = static_cast<float>(any(kLeastSweptMarginM, 0.5)),
                          .reaction_s = static_cast<float>(any(0, 1)),
                          .braking_mps2 = static_cast<float>(any(0.5, 4)),
                          .turn_braking_radps2 = static_cast<float>(any(0.5, 4))};
        while (stopping.outline.size() < 4)
          stopping.outline.push_back(Eigen::Vector2d(any(-2, 2), any(-1, 1)).cast<float>());
        const Twist measured(often_zero(4), often_zero(1), often_zero(3));
        const Twist commanded(often_zero(4), often_zero(1), often_zero(3));
        const ZoneCorners corners = SweptCorners(stopping, measured, commanded);

        Twist twist = any(0, 1) < 0.5 ? measured : commanded;
        twist.z() = any(0, 1) < 0.5 ? measured.z() : commanded.z();
        const double braking_s = std::max({twist.head<2>().norm() / stopping.braking_mps2,
                                           std::abs(twist.z()) / stopping.turn_braking_radps2, 1e-3});
        constexpr int kSteps = 1000;
        const double step_s = (stopping.reaction_s + braking_s) / kSteps;
        PlanarPose pose;
        for (int step = 0; step <= kSteps; ++step) {
          for (std::size_t side = 0; step % 50 == 0 && side < corners.size(); ++side) {
            const Eigen::Vector2f along = (corners[(side + 1) % corners.size()] - corners[side]).normalized();
            for (const Eigen::Vector2f& corner : stopping.outline) {
              const Eigen::Vector2f place_m = (pose.Transform() * corner.cast<double>()).cast<float>();
              RC_ASSERT(Cross(along, place_m - corners[side]) > stopping.margin_m - 0.005F);
            }
          }
          const double share = std::min(1.0, 1 - ((step + 0.5) * step_s - stopping.reaction_s) / braking_s);
          pose = pose * Travel(share * twist, step_s);
        }
      },
      40);
}

TEST(ZoneShaper, RefusesCommandsThatAreNotFiniteStaleEarlyOrOutOfOrder) {
  const Instant now(10s);
  ZoneShaper shaper(std::vector{SweptCartZone()});
  shaper.Add({now - 1s, now, {2, 0, 0}});
  shaper.Add({now, now, {-1, 0, 0}});
  shaper.Add({now, now, {std::numeric_limits<double>::quiet_NaN(), 0, 0}});
  shaper.Add({now + 1s, now, {2, 0, 0}});
  shaper.Add({now - 10ms, now, {2, 0, 0}});
  EXPECT_EQ(shaper.counts().accepted, 1);
  EXPECT_EQ(shaper.counts().refused, 4);
  ASSERT_TRUE(shaper.Reshape(Twist::Zero(), now));
  ExpectBounds(shaper.zones()[0].corners, {-1.6, -0.35}, {1.1, 0.35});
}

TEST(SweptZone, MeetsAnObstacleOnlyWhileTheCommandIsTowardsIt) {
  PerceptionOptions options = FixedSensor();
  options.zones = {SweptCartZone()};
  SimulatedRobot robot({.objects = {{.shape = Shape::kPerson, .motion = {.x_m = 3}}}}, options);
  const auto state_under = [&](double speed_mps) {
    for (int i = 0; i < 5; ++i) {
      robot.Send(MotionCommand{robot.now(), robot.now(), {speed_mps, 0, 0}});
      robot.RunFor(100ms);
    }
    return robot.latest().zones.at(0).state;
  };
  EXPECT_EQ(state_under(2), ZoneState::kOccupied);
  EXPECT_NE(state_under(-1), ZoneState::kOccupied);
  robot.RunFor(ZoneShaper::kCommandLife);
  EXPECT_EQ(robot.latest().zones.at(0).zone.corners, StandingCorners(CartStopping()));
}

}  // namespace
}  // namespace lookout
