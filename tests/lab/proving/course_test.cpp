#include <gmock/gmock.h>
#include <map>
#include <set>

#include "core/base/input_error.hpp"
#include "lab/proving/course_run.hpp"

namespace lookout {
namespace {

Config OwnConfig(const std::string& yaml) { return ReadConfig(YamlDocument(yaml, "robot.yaml")); }

constexpr const char* kZoneAllAround =
    "lidars: [{model: vlp-16, mount: {x_m: 0.3, z_m: 0.4}}]\n"
    "vehicle: {body: [{x_m: [-0.5, 0.4], y_m: [-0.3, 0.3], z_m: [0, 0.3]}]}\n"
    "zones: [{name: stop, polygon_m: [[-3.5, -0.6], [0.9, -0.6], [0.9, 0.6], [-3.5, 0.6]]}]";

TEST(Course, NothingThatStandsComesNearTheZoneButDoorsAndTheDeadEnd) {
  for (std::uint32_t seed = 0; seed < 40; ++seed) {
    const Course course = DrawCourse(seed, {}, OwnConfig(seed < 24 ? "" : kZoneAllAround));
    const World world(course.scene);
    const double end_m = course.end_m.value_or(2 * course.route.half_lap_m()) - course.vehicle.reach_m - 1;
    for (double along_m = course.start_m; along_m < end_m; along_m += 0.5) {
      Footprint zone;
      for (const auto& corner : course.vehicle.zone.corners)
        zone.push_back(course.route.At(along_m).Transform().cast<float>() * corner);
      const Eigen::AlignedBox2f area_m = BoundsOf(CornersOf(zone));
      for (const TrueOutline& outline :
           OutlinesIn({area_m.min().array() - 1, area_m.max().array() + 1}, course, world, 0)) {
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
  const Course course =
      DrawCourse(3, {}, OwnConfig("lidars: [{model: vlp-32c, mount: {z_m: 0.7, pitch_deg: 5}}]\n" + rest));
  EXPECT_EQ(course.scene.sensor.model, "vlp-32c");
  EXPECT_FLOAT_EQ(course.scene.sensor.mount.pitch_rad, Radians(5.0F));
  EXPECT_EQ(course.config.perception.zones.at(0).name, "halt");
  EXPECT_LE(course.vehicle.StoppingDistance(course.vehicle.speed_mps), 0.602);
  EXPECT_THAT([&] { DrawCourse(3, {}, OwnConfig("lidars: [{mount: {z_m: 0.7}}]\n" + rest)); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("needs a 'model'")));
}

TEST(Course, LookoutIsToldTheWholeMountThatWasDrawnAndGetsTheWheelsThatItWants) {
  const Config own = OwnConfig(
      "lidars: [{model: vlp-16, mount: {roll_deg: 180, yaw_deg: 90, y_m: 0.2}}]\nmotion: {source: external}");
  for (std::uint32_t seed = 0; seed < 8; ++seed) {
    const Course course = DrawCourse(seed, {}, own);
    EXPECT_TRUE(course.config.perception.lidars.front().segmenter.mount.Transform().isApprox(
        course.scene.sensor.mount.Transform(), 1e-5));
    EXPECT_TRUE(course.scene.vehicle.wheels);
  }
}

TEST(Course, CoversWhatLiesOutsideTheFieldOfView) {
  const Course course = DrawCourse(0, {}, OwnConfig("lidars: [{field_of_view_deg: [330, 100]}]"));
  const Arc& covered = course.scene.sensor.dirt.at(0).bearings;
  for (const float left_deg : {25.0F, -95.0F}) EXPECT_FALSE(covered.Holds(Radians(left_deg)));
  for (const float left_deg : {35.0F, -105.0F}) EXPECT_TRUE(covered.Holds(Radians(left_deg)));
}

TEST(Course, ACalibrationTellsTheModelAndGivesWayToAnother) {
  const Config own = DrawCourse(0, {.sensor = "os1-128"}, OwnConfig("")).config;
  const Course course = DrawCourse(0, {}, own);
  EXPECT_EQ(course.scene.sensor.model, "os1-128");
  EXPECT_THAT(course.stand_ins, testing::ElementsAre(testing::HasSubstr("a stock os1-128")));
  EXPECT_EQ(DrawCourse(0, {.sensor = "vlp-16"}, own).config.perception.lidars.front().decoder.model,
            "vlp-16");
  EXPECT_THAT(CourseModelNames(), testing::Not(testing::Contains("hdl-64e")));
}

TEST(Course, BothBaselinesSeeBehindTheVehicle) {
  Course course = DrawCourse(0, {}, OwnConfig(kZoneAllAround));
  course.scene.objects = {
      {.motion = StandingAt(course.route.At(course.start_m) * PlanarPose{{-2.5, 0}}), .height_m = 1}};
  for (const GuardMethod method : {GuardMethod::kPolygon, GuardMethod::kVoxels})
    EXPECT_GT(RunCourse(course, {.seconds = 1}, method).zones.stopped_s, 0.8);
}

// To the hazards and doors near a box on the vehicle.
std::multimap<float, ObjectId> GapsTo(const Eigen::AlignedBox2f& box_m, const PlanarPose& vehicle,
                                      const Course& course, const World& world, const Director& director,
                                      double time_s) {
  Footprint corners;
  for (const auto corner : {Eigen::AlignedBox2f::BottomLeft, Eigen::AlignedBox2f::BottomRight,
                            Eigen::AlignedBox2f::TopRight, Eigen::AlignedBox2f::TopLeft})
    corners.push_back(vehicle.Transform().cast<float>() * box_m.corner(corner));
  const Eigen::AlignedBox2f area_m = BoundsOf(CornersOf(corners));
  std::multimap<float, ObjectId> gaps_m;
  for (const TrueOutline& outline :
       OutlinesIn({area_m.min().array() - 1.2F, area_m.max().array() + 1.2F}, course, world, time_s)) {
    if (!director.NameOf(outline.id).empty())
      gaps_m.emplace(GapBetween(CornersOf(outline.corners), CornersOf(corners)), outline.id);
  }
  return gaps_m;
}

// It stops for what is in the zone, and needlessly for 10 s a metre short of each pallet.
void DriveByTheTruth(const Course& course, std::map<std::string_view, float>& least_gaps_m) {
  constexpr double kStepS = 0.1;
  World world(course.scene);
  Director director(course, world);
  const Eigen::AlignedBox2f zone_m = BoundsOf(CornersOf(course.vehicle.zone.corners));
  const Eigen::AlignedBox2f body_m(course.vehicle.body_m.min().head<2>(),
                                   course.vehicle.body_m.max().head<2>());
  double along_m = course.start_m;
  double moved_s = 0;
  double waits_until_s = 0;
  std::set<ObjectId> awaited;
  std::set<ObjectId> met;
  for (int step = 0; step < 3000 || moved_s < waits_until_s + 3; ++step) {
    const double time_s = step * kStepS;
    const PlanarPose pose = course.route.At(along_m);
    bool stands = time_s < waits_until_s;
    for (const auto& [gap_m, id] : GapsTo(zone_m, pose, course, world, director, time_s)) {
      if (director.NameOf(id) == "pallet" && gap_m < 1.1F && awaited.insert(id).second)
        waits_until_s = time_s + 10;
      if (gap_m == 0) met.insert(id);
      stands |= gap_m == 0;
    }
    for (const auto& [gap_m, id] : GapsTo(body_m, pose, course, world, director, time_s)) {
      float& least_m = least_gaps_m.try_emplace(director.NameOf(id), gap_m).first->second;
      least_m = std::min(least_m, gap_m);
    }
    if (!stands) moved_s = time_s;
    ASSERT_LT(time_s - moved_s, kDeadlockAfterS) << "seed " << course.seed;
    const double speed_mps = stands ? 0 : 0.7;
    along_m += speed_mps * kStepS;
    director.Update(time_s, along_m, speed_mps);
  }
  EXPECT_THAT(awaited, testing::IsSubsetOf(met)) << "seed " << course.seed;
}

TEST(Director, EachHazardIsMetAndNeitherPeopleNorDoorsCloseInOnTheVehicle) {
  std::map<std::string_view, float> least_gaps_m;
  for (std::uint32_t seed = 0; seed < 16; ++seed) {
    const Course course = DrawCourse(seed, {.site = SiteKind::kCorridors}, OwnConfig(kZoneAllAround));
    if (!course.end_m) DriveByTheTruth(course, least_gaps_m);
  }
  EXPECT_TRUE(least_gaps_m.contains("pallet"));
  EXPECT_GT(least_gaps_m.at("falling"), 0.1F);
  EXPECT_LT(least_gaps_m.at("crawling"), 0.2F);
}

TEST(Course, LookoutMeetsHazardsAtEachKindOfSiteWithoutAFalseClearOrAContact) {
  const CourseOptions options{.sensor = "vlp-16", .seconds = 25};
  ZoneTally tally;
  for (std::uint32_t seed = 1; seed <= 4; ++seed)
    tally += RunCourse(DrawCourse(seed, options, OwnConfig("")), options, GuardMethod::kLookout).zones;
  EXPECT_GE(tally.encounters, 4);
  EXPECT_GT(tally.driven_m - tally.led_m, 40);
  EXPECT_EQ(tally.false_clears, 0);
  EXPECT_EQ(tally.contacts, 0);
}

TEST(Course, PointsInAPolygonDriveOffAStepAndTheRunRepeats) {
  CourseOptions options{.site = SiteKind::kWarehouse, .sensor = "vlp-16", .seconds = 40};
  const auto run = [&] {
    for (std::uint32_t seed = 0;; ++seed) {
      const Course course = DrawCourse(seed, options, OwnConfig(""));
      if (course.end_m && course.terrain_hazards.back().name == "step_down")
        return RunCourse(course, options, GuardMethod::kPolygon);
    }
  };
  const CourseResult result = run();
  EXPECT_EQ(result.by_hazard.at("step_down").false_clears, 1);
  EXPECT_GT(result.zones.driven_m, 5);
  EXPECT_EQ(run().zones.driven_m, result.zones.driven_m);
}

}  // namespace
}  // namespace lookout
