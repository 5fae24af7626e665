#include <gmock/gmock.h>
#include <functional>

#include "lab/proving/course_run.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

// A vehicle that stands on bare ground at the origin, with a zone from 0.5 to 2 m ahead.
Course BareCourse(std::vector<SceneObject> objects, float mount_m = 0.45F) {
  Course course;
  course.route.radius_m = 1e-9;
  course.vehicle.body_m = {Eigen::Vector3f(-0.5F, -0.3F, 0), Eigen::Vector3f(0.5F, 0.3F, 0.4F)};
  course.vehicle.zone.corners = {{0.5F, -0.5F}, {2.0F, -0.5F}, {2.0F, 0.5F}, {0.5F, 0.5F}};
  course.scene = {.objects = std::move(objects), .sensor = {.mount = {.position_m = {0, 0, mount_m}}}};
  return course;
}

ZoneTally Refereed(const Course& course, double seconds, const std::function<bool(double)>& is_clear) {
  Simulation simulation(course.scene);
  const Director director(course, simulation.live().world);
  Referee referee(course, simulation.live(), director);
  for (Instant due; due < Instant(FromSeconds(seconds));) {
    referee.Add(*std::get<const SimulatedPacket*>(simulation.Next()));
    if (simulation.now() < due) continue;
    referee.Judge({simulation.now(), is_clear(Seconds(due.time_since_epoch()))});
    due += 20ms;
  }
  return referee.tally();
}

SceneObject PoleAt(double gap_m, double appear_s = 0) {
  return {.shape = Shape::kCylinder,
          .motion = {.x_m = 1, .y_m = 0.5 + gap_m + 0.035},
          .width_m = 0.07F,
          .appear_s = appear_s};
}

TEST(Referee, AClearIsFalseOnceSomethingHasBeenInsideForOverATurn) {
  const auto false_clears = [](const SceneObject& object, double clear_until_s) {
    return Refereed(BareCourse({object}), 1.5, [=](double time_s) { return time_s < clear_until_s; })
        .false_clears;
  };
  EXPECT_EQ(false_clears(PoleAt(-0.01, 1), 1.1), 0);
  EXPECT_EQ(false_clears(PoleAt(-0.01, 1), 1.2), 1);
  EXPECT_EQ(false_clears(PoleAt(0.01, 1), 2), 0);
  EXPECT_EQ(false_clears({.motion = {.x_m = 1.5}, .height_m = 0.07F}, 2), 0);
  EXPECT_EQ(false_clears({.motion = {.x_m = 1.5}, .lift_m = 2.1F}, 2), 1);
  EXPECT_EQ(false_clears({.motion = {.x_m = 1.5}, .lift_m = 2.3F}, 2), 0);
}

TEST(Referee, AStopIsFalseUnlessSomethingIsNearAndStuckIfItLasts) {
  const auto stops_at_two = [](double time_s) { return time_s < 2; };
  EXPECT_EQ(Refereed(BareCourse({PoleAt(0.13)}), 3, stops_at_two).false_stops, 0);
  const ZoneTally brief = Refereed(BareCourse({PoleAt(0.17)}), 3, stops_at_two);
  EXPECT_EQ(brief.false_stops, 1);
  EXPECT_EQ(brief.stuck, 0);
  EXPECT_NEAR(brief.needlessly_stopped_s, 1, 0.05);
  EXPECT_EQ(Refereed(BareCourse({}), 12.5, stops_at_two).stuck, 1);
}

TEST(Referee, AStopThatComesAMomentBeforeItsReasonIsNotFalse) {
  SceneObject comes = PoleAt(0.15 + 2.2 * 0.5);
  comes.motion.vy_mps = -0.5;
  EXPECT_EQ(Refereed(BareCourse({comes}), 2.5, [](double time_s) { return time_s < 2; }).false_stops, 0);
  EXPECT_EQ(Refereed(BareCourse({comes}), 2.5, [](double time_s) { return time_s < 1.7; }).false_stops, 1);
}

TEST(Referee, AStopIsForcedWhileTheWindowIsCoveredOrSomethingHidesCloseBy) {
  const auto stops_at_two = [](double time_s) { return time_s < 2; };
  Course covered = BareCourse({});
  covered.scene.sensor.dirt = {{.appear_s = 1.5}};
  const Course hiding = BareCourse(
      {{.motion = {.x_m = 0, .y_m = 4, .vy_mps = -1}, .length_m = 0.3F, .width_m = 0.3F, .height_m = 0.25F}},
      1);
  for (const ZoneTally& tally : {Refereed(covered, 3, stops_at_two),
                                 Refereed(hiding, 3, [](double time_s) { return time_s < 2.5; })}) {
    EXPECT_EQ(tally.forced_stops, 1);
    EXPECT_EQ(tally.false_stops, 0);
  }
}

TEST(Referee, AStopThatOutlastsItsReasonByASecondIsFalseOnce) {
  SceneObject pole = PoleAt(0);
  pole.vanish_s = 2;
  const auto false_stops = [](const Course& course, double until_s) {
    return Refereed(course, 5, [=](double time_s) { return time_s > until_s; }).false_stops;
  };
  EXPECT_EQ(false_stops(BareCourse({pole}), 2.8), 0);
  EXPECT_EQ(false_stops(BareCourse({pole}), 5), 1);
  EXPECT_EQ(false_stops(BareCourse({}), 2.5), 1);

  Course covered = BareCourse({}, 0.25F);
  covered.scene.sensor.dirt = {{.appear_s = 1.5, .vanish_s = 2.5}};
  const ZoneTally tally = Refereed(covered, 5, [](double time_s) { return time_s < 2; });
  EXPECT_EQ(tally.forced_stops, 1);
  EXPECT_EQ(tally.false_stops, 1);
}

TEST(Referee, StandingForHalfAMinuteIsStuckEvenWithAReason) {
  const ZoneTally tally = Refereed(BareCourse({PoleAt(0)}), 30.5, [](double) { return false; });
  EXPECT_EQ(tally.stuck, 1);
  EXPECT_EQ(tally.false_stops, 0);
}

TEST(Referee, WhatLiesUnderTheZoneIsNotInIt) {
  for (const float height_m : {0.25F, 0.35F}) {
    Course course = BareCourse({{.motion = {.x_m = 1.5}, .height_m = height_m}});
    course.vehicle.zone.bottom_m = 0.3F;
    EXPECT_EQ(Refereed(course, 0.5, [](double) { return true; }).false_clears, height_m > 0.3F ? 1 : 0);
  }
}

TEST(Referee, MetresOnWhichTheVehicleIsLedAreKeptApart) {
  Course course = BareCourse({});
  course.scene.vehicle.motion.vx_mps = 1;
  Simulation simulation(course.scene);
  const Director director(course, simulation.live().world);
  Referee referee(course, simulation.live(), director);
  referee.Judge({Instant(1s), true});
  referee.Vouch(1, true);
  referee.Judge({Instant(3s), true});
  referee.Judge({Instant(4s), true});
  EXPECT_NEAR(referee.tally().driven_m, 4, 1e-3);
  EXPECT_NEAR(referee.tally().led_m, 2, 1e-3);
}

TEST(Referee, DrivingIntoSomethingIsOneContact) {
  Course course = BareCourse({{.shape = Shape::kPallet, .motion = {.x_m = 3}}});
  course.scene.vehicle.motion.vx_mps = 2;
  const ZoneTally tally = Refereed(course, 2, [](double) { return true; });
  EXPECT_EQ(tally.encounters, 1);
  EXPECT_EQ(tally.contacts, 1);
  EXPECT_NEAR(tally.driven_m, 4, 0.1);
}

}  // namespace
}  // namespace lookout
