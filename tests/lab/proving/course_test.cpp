#include <gmock/gmock.h>

#include "core/base/input_error.hpp"
#include "lab/proving/course_run.hpp"

namespace lookout {
namespace {

Config OwnConfig(const std::string& yaml) { return ReadConfig(YamlDocument(yaml, "robot.yaml")); }

TEST(Course, NothingThatStandsComesNearTheZoneButDoorsAndTheDeadEnd) {
  for (std::uint32_t seed = 0; seed < 24; ++seed) {
    const Course course = DrawCourse(seed, {}, OwnConfig(""));
    const World world(course.scene);
    const double end_m = course.end_m.value_or(2 * course.route.half_lap_m()) - course.vehicle.reach_m - 1;
    for (double along_m = course.start_m; along_m < end_m; along_m += 0.5) {
      Footprint zone;
      for (const auto& corner : course.vehicle.zone.corners) zone.push_back(course.route.At(along_m).Transform().cast<float>() * corner);
      const Eigen::AlignedBox2f area_m = BoundsOf(CornersOf(zone));
      for (const TrueOutline& outline : OutlinesIn({area_m.min().array() - 1, area_m.max().array() + 1}, course, world, 0)) {
        if (std::ranges::count(course.doorways, outline.id, &Doorway::id) > 0) continue;
        ASSERT_GT(GapBetween(CornersOf(outline.corners), CornersOf(zone)), kNearZoneM)
            << "seed " << seed << " at " << along_m << " m, object " << outline.id;
      }
    }
  }
}

TEST(Course, TakesAUsersMountBodyAndZoneAndKeepsToASpeedThatStopsInIt) {
  const std::string rest =
      "vehicle: {body: [{x_m: [-0.4, 0.4], y_m: [-0.3, 0.3], z_m: [0, 0.5]}]}\n"
      "zones: [{name: halt, polygon_m: [[0.4, -0.4], [1, -0.4], [1, 0.4], [0.4, 0.4]]}]";
  const Course course = DrawCourse(3, {}, OwnConfig("lidars: [{model: vlp-32c, mount: {z_m: 0.7, pitch_deg: 5}}]\n" + rest));
  EXPECT_EQ(course.scene.sensor.model, "vlp-32c");
  EXPECT_FLOAT_EQ(course.scene.sensor.mount.pitch_rad, Radians(5.0F));
  EXPECT_EQ(course.config.perception.zones.at(0).name, "halt");
  EXPECT_LE(course.vehicle.StoppingDistance(course.vehicle.speed_mps), 0.602);
  EXPECT_THAT([&] { DrawCourse(3, {}, OwnConfig("lidars: [{mount: {z_m: 0.7}}]\n" + rest)); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("needs a 'model'")));
}

TEST(Course, PointsInAPolygonDriveOffAStepAndTheRunRepeats) {
  CourseOptions options{.site = SiteKind::kWarehouse, .sensor = "vlp-16", .seconds = 40};
  const auto run = [&] {
    for (std::uint32_t seed = 0;; ++seed) {
      const Course course = DrawCourse(seed, options, OwnConfig(""));
      if (course.end_m && course.terrain_hazards.back().name == "step_down") return RunCourse(course, options, GuardMethod::kPolygon);
    }
  };
  const CourseResult result = run();
  EXPECT_EQ(result.by_hazard.at("step_down").false_clears, 1);
  EXPECT_GT(result.zones.driven_m, 5);
  EXPECT_EQ(run().zones.driven_m, result.zones.driven_m);
}

}  // namespace
}  // namespace lookout
