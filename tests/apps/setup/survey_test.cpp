#include <gmock/gmock.h>

#include <random>

#include "apps/setup/check.hpp"
#include "lab/simulation/simulated_lidar.hpp"
#include "support/property.hpp"
#include "support/real_data.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

Config Configured(const std::string& yaml) { return ReadConfig(YamlDocument(yaml, "robot.yaml")); }

Scene Yard(const Sensor& sensor) {
  return {.objects = {Wall({14, -9}, {14, 9}),
                      Wall({-9, 9}, {14, 9}),
                      Wall({-9, -9}, {-9, 9}),
                      {.shape = Shape::kCar, .motion = {.x_m = 5, .y_m = -6}},
                      {.shape = Shape::kPole, .motion = {.x_m = -4, .y_m = 5}},
                      {.shape = Shape::kPerson, .motion = {.x_m = 3, .y_m = 5, .vx_mps = 1}}},
          .sensor = sensor};
}

// One scene for each lidar.
Findings Checked(const std::string& yaml, const std::vector<Scene>& scenes, Duration length = 350ms,
                 const std::function<bool(int)>& is_lost = {}) {
  const Config config = Configured(yaml);
  Survey survey(config);
  std::vector<SimulatedLidar> lidars(scenes.begin(), scenes.end());
  Instant now;
  for (int number = 0; now < Instant(length); ++number) {
    for (std::size_t i = 0; i < lidars.size(); ++i) {
      const SimulatedPacket& packet = lidars[i].NextPacket();
      now = packet.time;
      if (!is_lost || !is_lost(number)) survey.Add(Datagram{i, packet.bytes, now, {}});
    }
  }
  survey.Finish();
  Findings findings(config);
  CheckSurvey(config, survey, findings);
  return findings;
}

// What is printed is what counts.
Mount PrintedMount(const Findings& findings, std::size_t lidar = 0) {
  return Configured(findings.Text()).perception.lidars.at(lidar).segmenter.mount;
}

float TiltDeg(const Mount& one, const Mount& other) {
  return Degrees((one.Rotation().row(2) - other.Rotation().row(2)).norm());
}

TEST(Check, FindsAnyMountWithinTwoCentimetresAndAThirdOfADegree) {
  ExpectProperty(
      [](unsigned seed) {
        std::mt19937 random(seed);
        const auto between = [&](float low, float high) {
          return std::uniform_real_distribution(low, high)(random);
        };
        const float upside_down_deg = between(0, 1) < 0.25 ? 180 : 0;
        const Mount mount{
            {0, 0, between(0.3, 2)}, Radians(upside_down_deg + between(-8, 8)), Radians(between(-25, 25))};
        const Mount found = PrintedMount(
            Checked("", {Yard({.model = between(0, 1) < 0.7 ? "vlp-16" : "hdl-32e", .mount = mount})}));
        RC_ASSERT(std::abs(found.position_m.z() - mount.position_m.z()) < 0.02F);
        RC_ASSERT(TiltDeg(found, mount) < 0.3F);
      },
      12);
}

TEST(Check, UpsideDownMountIsAFaultWhoseFixPassesTheCheck) {
  const Scene scene = Yard({.mount = {.position_m = {0, 0, 0.6}, .roll_rad = Radians(180.0F)}});
  const Findings findings = Checked("lidars: [{mount: {z_m: 0.6}}]", {scene});
  EXPECT_THAT(findings.Text(), HasSubstr("other way up"));
  EXPECT_EQ(findings.fault_count(), 1);
  EXPECT_EQ(Checked(findings.Text(), {scene}).fault_count(), 0);
}

TEST(Check, LeavesTheOriginWhereABodyWasMeasuredFromIt) {
  EXPECT_EQ(
      PrintedMount(Checked("vehicle: {body: [{x_m: [-1, 0], y_m: [0, 0.2], z_m: [-1, -0.8]}]}", {Yard({})}))
          .position_m.z(),
      0);
}

TEST(Check, NamesTheModelTheModeAndTheLoss) {
  const Findings findings = Checked("lidars: [{model: vlp-32c}]", {Yard({.return_mode = ReturnMode::kDual})},
                                    600ms, [](int packet) { return packet % 20 == 19; });
  EXPECT_THAT(findings.Text(),
              testing::AllOf(HasSubstr("vlp-16 that turns at 10.0 Hz, with dual"), HasSubstr("model: vlp-16"),
                             testing::ContainsRegex("FIX .* lost .[45]\\..")));
}

TEST(Check, MasksAMastThatTravelsAlongButNotTheWallBesideIt) {
  Scene scene = Yard({});
  scene.vehicle.motion.vx_mps = 1.5;
  scene.objects.push_back(Wall({-8, -1.2}, {13, -1.2}, 0.9));
  scene.objects.push_back(
      {.shape = Shape::kPole, .motion = {.x_m = -0.8, .y_m = 0.3, .vx_mps = 1.5}, .height_m = 1.5});
  const auto body = Configured(Checked("", {scene}, 2500ms).Text()).perception.lidars[0].segmenter.body;
  ASSERT_EQ(body.size(), 1);
  EXPECT_LT(body[0].exteriorDistance(Eigen::Vector3f(-0.75, 0.28, 1)), 0.05);
  EXPECT_LT(body[0].sizes().head<2>().maxCoeff(), 0.3);
}

TEST(Check, NeverMasksWhatStandsBesideAStillVehicle) {
  Scene scene = Yard({});
  scene.objects.push_back({.shape = Shape::kPerson, .motion = {.x_m = 1}});
  EXPECT_THAT(Configured(Checked("", {scene}, 1200ms).Text()).perception.lidars[0].segmenter.body,
              testing::IsEmpty());
}

TEST(Check, NeverMasksSomebodyWhomTheVehicleStopsBesideOrWhoFollowsIt) {
  Scene stopping = Yard({});
  stopping.vehicle.motion = {.path = {{0, 0}, {2, 0}}, .speed_mps = 2};
  stopping.objects.push_back({.shape = Shape::kPerson, .motion = {.x_m = 3.4}});
  Scene followed = Yard({});
  followed.vehicle.motion.vx_mps = 1.2;
  followed.objects.push_back({.shape = Shape::kPerson, .motion = {.x_m = -1.9, .vx_mps = 1.2}});
  EXPECT_THAT(Checked("", {stopping}, 10s).Fixed().perception.lidars[0].segmenter.body, testing::IsEmpty());
  EXPECT_THAT(Checked("", {followed}, 2500ms).Fixed().perception.lidars[0].segmenter.body,
              testing::IsEmpty());
}

TEST(Check, TakesNeitherATableNorACeilingForTheFloor) {
  Scene table = Yard({.mount = {.position_m = {0, 0, 1.2}}});
  table.objects.push_back({.length_m = 5, .width_m = 4, .height_m = 0.05, .lift_m = 0.72});
  EXPECT_NEAR(PrintedMount(Checked("lidars: [{mount: {z_m: 1.2}}]", {table})).position_m.z(), 1.2, 0.02);

  const Scene small_room{.objects = {Wall({-6, -4}, {6, -4}),
                                     Wall({-6, 4}, {6, 4}),
                                     Wall({-6, -4}, {-6, 4}),
                                     Wall({6, -4}, {6, 4}),
                                     table.objects.back(),
                                     {.length_m = 12, .width_m = 8, .height_m = 0.1, .lift_m = 2.6}},
                         .sensor = table.sensor};
  EXPECT_NEAR(PrintedMount(Checked("lidars: [{mount: {z_m: 1.2}}]", {small_room})).position_m.z(), 1.2, 0.02);

  Scene room = Yard({.mount = {.position_m = {0, 0, 1.1}}});
  room.objects.push_back({.length_m = 40, .width_m = 40, .height_m = 0.1, .lift_m = 2.6});
  const Mount found = PrintedMount(Checked("lidars: [{mount: {z_m: 1.5}}]", {room}));
  EXPECT_LT(TiltDeg(found, {}), 0.3);
  EXPECT_NEAR(found.position_m.z(), 1.1, 0.02);
}

TEST(Check, TellsOfAZoneInTheBlindCone) {
  const std::string text = Checked(
                               "zones: [{name: near, polygon_m: [[1, -1], [6, -1], [6, 1]]}, {name: far, "
                               "polygon_m: [[5, -1], [8, -1], [8, 1]], object_height_m: 0.8}]",
                               {Yard({.mount = {.position_m = {0, 0, 1.8}}})})
                               .Text();
  EXPECT_THAT(text, testing::AllOf(HasSubstr("'near' is not seen whole"), HasSubstr("All of 'far'")));
}

constexpr const char* kTwoLidars =
    "lidars: [{mount: {z_m: 1}}, {listen: '0.0.0.0:2369', mount: {x_m: -0.7, y_m: 0.1, z_m: 0.7, yaw_deg: "
    "172}}]";
const Mount kSecondMount{{-1, 0.3, 0.6}, Radians(1.0F), Radians(4.0F), Radians(179.0F)};

TEST(Check, RefinesASecondLidarAgainstTheFirst) {
  const Mount found = PrintedMount(Checked(kTwoLidars, {Yard({}), Yard({.mount = kSecondMount})}, 600ms), 1);
  EXPECT_LT((found.position_m - kSecondMount.position_m).norm(), 0.02);
  EXPECT_LT(Degrees(Eigen::AngleAxisf(found.Rotation().transpose() * kSecondMount.Rotation()).angle()), 0.3);
}

TEST(Check, DoesNotGuessASecondLidarsPlaceAlongACorridor) {
  const std::vector walls{Wall({-90, 2}, {90, 2}), Wall({-90, -2}, {90, -2})};
  const Findings findings =
      Checked(kTwoLidars, {{.objects = walls}, {.objects = walls, .sensor = {.mount = kSecondMount}}}, 600ms);
  EXPECT_FLOAT_EQ(PrintedMount(findings, 1).position_m.x(), -0.7);
}

using RealCheck = RealDataTest;

TEST_F(RealCheck, FindsEachCapturesHeight) {
  for (const auto& [name, height_m] :
       std::vector<std::pair<std::string, float>>{{"hdl32e_pole_crossroads", 4.8},
                                                  {"hdl32e_street_traffic_gps", 2.2},
                                                  {"hdl32e_driving_gps", 2.2},
                                                  {"vlp16_driving_gps", 1.6},
                                                  {"vls128_junction", 1.9},
                                                  {"vlp16_corridor_oldbyte", 1.5},
                                                  {"vlp32c_halffov", 0.3}}) {
    const Mount mount = PrintedMount(CheckRecording(Configured(""), Data("velodyne/" + name + ".pcap")));
    EXPECT_NEAR(mount.position_m.z(), height_m, 0.15) << name;
    EXPECT_LT(TiltDeg(mount, {}), 4) << name;
  }
}

TEST_F(RealCheck, SetsACroppedFieldOfView) {
  const Arc view = CheckRecording(Configured(""), Data("velodyne/vlp32c_halffov.pcap"))
                       .Fixed()
                       .perception.lidars[0]
                       .field_of_view;
  EXPECT_NEAR(Degrees(view.from_rad), 270, 1.5);
  EXPECT_NEAR(Degrees(view.span_rad), 181, 2.5);
}

}  // namespace
}  // namespace lookout
