#include <gmock/gmock.h>

#include "core/zones/zone_trial.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

std::optional<Cause> CauseIn(const ZoneReport& report, CauseKind kind) {
  const auto cause = std::ranges::find(report.causes, kind, &Cause::kind);
  return cause == report.causes.end() ? std::nullopt : std::optional(*cause);
}

// Every `since` that the cause has on the way, in seconds. -1 stands for its absence.
std::set<double> BeginningsFor(ZonedRobot& robot, Duration duration, CauseKind kind) {
  std::set<double> beginnings_s;
  robot.StatesFor(duration, [&](const Snapshot& snapshot) {
    const std::optional<Cause> cause = CauseIn(snapshot.zones.at(0), kind);
    beginnings_s.insert(cause ? Seconds(cause->since.time_since_epoch()) : -1);
  });
  return beginnings_s;
}

SceneObject CrateBetween(double appear_s, double vanish_s) {
  SceneObject crate = BoxAt(4.5, 0, {0.6, 0.6, 1.2});
  crate.appear_s = appear_s;
  crate.vanish_s = vanish_s;
  return crate;
}

TEST(Causes, SinceHoldsWhileTheCauseLastsAndBeginsAnewAfterABreak) {
  ZonedRobot robot({.objects = {CrateBetween(0, 2), CrateBetween(3, 9)}}, Rectangle(1, 5, 1));
  robot.StatesFor(500ms);
  EXPECT_THAT(BeginningsFor(robot, 1400ms, CauseKind::kReturn), ElementsAre(testing::DoubleNear(0.2, 0.2)));
  EXPECT_NEAR(CauseIn(robot.zone(), CauseKind::kReturn).value_or(Cause{}).place_m.x(), 4.2, 0.1);
  robot.StatesFor(900ms);
  EXPECT_THAT(robot.zone().causes, testing::IsEmpty());
  robot.StatesFor(2s);
  EXPECT_THAT(BeginningsFor(robot, 1s, CauseKind::kReturn), ElementsAre(testing::Ge(3)));
}

TEST(Causes, EachHasItsOwnSince) {
  ZonedRobot robot({}, Rectangle(1, 5, 1), FixedSensor());
  robot.StatesFor(500ms);
  EXPECT_THAT(BeginningsFor(robot, 500ms, CauseKind::kNeverSeen),
              ElementsAre(testing::DoubleNear(0.15, 0.15)));
  robot.UnplugLidar();
  robot.StatesFor(300ms);
  EXPECT_THAT(BeginningsFor(robot, 1s, CauseKind::kLostPackets),
              ElementsAre(testing::DoubleNear(1.15, 0.15)));
}

TEST(Causes, ZoneHasOneExactlyWhileItIsNotClear) {
  ZonedRobot robot({.objects = {{.shape = Shape::kPerson, .motion = {.x_m = 4, .y_m = -2, .vy_mps = 1.5}}}},
                   Rectangle(1, 5, 0.5));
  const std::set<ZoneState> states = robot.StatesFor(2500ms, [](const Snapshot& snapshot) {
    const ZoneReport& report = snapshot.zones.at(0);
    EXPECT_EQ(report.causes.empty(), report.state == ZoneState::kClear);
    for (const Cause& cause : report.causes) EXPECT_LE(cause.since, snapshot.time);
  });
  EXPECT_THAT(states, testing::SizeIs(3));
}

TEST(Confirming, ClearsWhatWasNeverSeen) {
  ZonedRobot robot({}, Rectangle(1, 3, 0.5), FixedSensor());
  EXPECT_THAT(robot.StatesFor(600ms), ElementsAre(ZoneState::kUnknown));
  robot.Send(Confirmation{robot.now()});
  robot.StatesFor(200ms);
  EXPECT_THAT(robot.StatesFor(1s), ElementsAre(ZoneState::kClear));
}

TEST(Confirming, ClearsWhatIsOnlyRemembered) {
  ZonedRobot robot({.objects = {{.shape = Shape::kPerson, .motion = {.x_m = 1.7}, .vanish_s = 1}}},
                   Rectangle(1, 3, 0.5));
  EXPECT_FALSE(robot.StatesFor(2s).contains(ZoneState::kClear));
  robot.Send(Confirmation{robot.now()});
  robot.StatesFor(200ms);
  EXPECT_THAT(robot.StatesFor(1s), ElementsAre(ZoneState::kClear));
}

TEST(Confirming, NeverOverrulesAReturnInView) {
  // Only the lowest ring meets the box.
  for (const SceneObject& thing : {SceneObject{.shape = Shape::kPerson, .motion = {.x_m = 2}}, PoleAt(2, 0),
                                   BoxAt(2.9, 0, {0.4, 0.4, 0.3})}) {
    ZonedRobot robot({.objects = {thing}}, Rectangle(1, 3, 0.5));
    robot.StatesFor(500ms);
    for (int i = 0; i < 12; ++i) {  // At every phase of a turn.
      robot.Send(Confirmation{robot.now()});
      EXPECT_THAT(robot.StatesFor(40ms), ElementsAre(ZoneState::kOccupied)) << static_cast<int>(thing.shape);
    }
  }
}

TEST(Confirming, NeverOverrulesAStepInView) {
  ZonedRobot robot({.ground = {.patches = {{.length_m = 5, .width_m = 60, .height_m = 1.2}}},
                    .sensor = {.model = "hdl-32e", .mount = {.position_m = {0, 0, 1}}}},
                   Rectangle(1, 3, 0.5));
  robot.StatesFor(600ms);
  ASSERT_TRUE(CauseIn(robot.zone(), CauseKind::kStep));
  for (int i = 0; i < 12; ++i) {
    robot.Send(Confirmation{robot.now()});
    EXPECT_FALSE(robot.StatesFor(i % 4 == 3 ? 600ms : 40ms).contains(ZoneState::kClear)) << i;
  }
}

TEST(Confirming, LeavesWhatIsRememberedInTheNotchOfAZone) {
  const Zone zone{.name = "u",
                  .corners = {{0.5, -2}, {3, -2}, {3, -1}, {1, -1}, {1, 1}, {3, 1}, {3, 2}, {0.5, 2}}};
  ZonedRobot robot({.objects = {BoxAt(4.5, 0, {0.4, 0.4, 0.3})},
                    .vehicle = {.motion = {.path = {{0, 0}, {2.2, 0}}, .speed_mps = 1.5}}},
                   zone);
  robot.StatesFor(2s);  // The box is then under the lowest beam.
  robot.Send(Confirmation{robot.now()});
  robot.StatesFor(300ms);
  EXPECT_NEAR(robot.latest().free_range_m[DirectionOf(0)], 2.1, 0.15);
}

TEST(Confirming, LapsesWhileTheLidarIsSilent) {
  ZonedRobot robot({}, Rectangle(1, 3, 0.5));
  robot.StatesFor(500ms);
  robot.UnplugLidar();
  robot.StatesFor(200ms);
  robot.Send(Confirmation{robot.now()});
  robot.StatesFor(3s);
  robot.PlugLidar();
  EXPECT_THAT(robot.StatesFor(1s), ElementsAre(ZoneState::kUnknown));
  EXPECT_TRUE(CauseIn(robot.zone(), CauseKind::kNeverSeen));
}

TEST(Confirming, DoesNotStandInForASilentLidar) {
  ZonedRobot robot({}, Rectangle(1, 3, 0.5));
  robot.StatesFor(500ms);
  robot.UnplugLidar();
  robot.StatesFor(200ms);
  robot.Send(Confirmation{robot.now()});
  EXPECT_THAT(robot.StatesFor(500ms), ElementsAre(ZoneState::kUnknown));
}

}  // namespace
}  // namespace lookout
