#include <gmock/gmock.h>

#include <iostream>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include "gate/measures.hpp"
#include "support/real_data.hpp"

namespace lookout {
namespace {

using testing::Eq;
using testing::Ge;
using testing::Le;

struct GatedSet {
  std::string name;
  Measure measure;
  std::vector<std::pair<std::string, testing::Matcher<double>>> limits;
};

void PrintTo(const GatedSet& set, std::ostream* out) { *out << set.name; }

constexpr const char* kDrive0005 = "labelled/kitti_raw/2011_09_26/2011_09_26_drive_0005_sync";
constexpr const char* kPlumeAhead = "weather/vlp16_smoke/plume_ahead.pcap";

// Each limit is release 0.1.0's score, worse by one point; by 0.25 for lost returns, which are hazards
// unseen; and by 0.02 m/s for velocities. The counts of what is scored are exact, so that no score rises by
// leaving out what is hard. Tighten a limit when its score improves.
std::vector<GatedSet> GatedSets() {
  return {
      {"GroundSemanticKitti",
       Eval("ground", "labelled/semantic_kitti/sequences", {"--classes", "semantic-kitti"}),
       {
           {"ground.all.ground_points", Eq(187695)},
           {"ground.all.precision", Ge(98.60)},
           {"ground.all.recall", Ge(97.15)},
           {"ground.all.f1", Ge(97.87)},
           {"ground.all.objects_as_ground", Le(2.49)},
       }},
      {"GroundPandaSet",
       Eval("ground", "labelled/pandaset_002", {"--classes", "pandaset"}),
       {
           {"ground.all.ground_points", Eq(431875)},
           {"ground.all.precision", Ge(96.73)},
           {"ground.all.recall", Ge(96.78)},
           {"ground.all.f1", Ge(96.76)},
           {"ground.all.objects_as_ground", Le(1.72)},
       }},
      {"GroundNuScenes",
       Eval("ground", "labelled/nuscenes/lidarseg", {"--classes", "nuscenes"}),
       {
           {"ground.all.ground_points", Eq(343457)},
           {"ground.all.precision", Ge(97.52)},
           {"ground.all.recall", Ge(96.88)},
           {"ground.all.f1", Ge(97.20)},
           {"ground.all.objects_as_ground", Le(4.06)},
       }},
      {"ObjectsKitti",
       Eval("objects", "labelled/kitti_object"),
       {
           {"objects.micro.boxes", Eq(41)},
           {"objects.micro.found", Ge(96.56)},
           {"objects.pedestrian.f1", Ge(85.95)},
           {"objects.cyclist.f1", Ge(99.00)},
           {"objects.vehicle.f1", Ge(87.88)},
       }},
      {"ObjectsSustech",
       Eval("objects", "labelled/sustech"),
       {
           {"objects.micro.boxes", Eq(34)},
           {"objects.micro.found", Ge(99.00)},
           {"objects.pedestrian.f1", Ge(82.87)},
           {"objects.cyclist.f1", Ge(87.88)},
           {"objects.vehicle.f1", Ge(99.00)},
       }},
      {"ObjectsDrive0005",
       Eval("objects", kDrive0005),
       {
           {"objects.micro.boxes", Eq(598)},
           {"objects.micro.found", Ge(98.16)},
           {"objects.pedestrian.f1", Ge(38.13)},
           {"objects.cyclist.f1", Ge(99.00)},
           {"objects.vehicle.f1", Ge(90.60)},
       }},
      {"TrackingDrive0005",
       Eval("tracking", kDrive0005),
       {
           {"tracking.all.boxes", Eq(598)},
           {"tracking.all.mota", Ge(90.13)},
           {"tracking.all.idf1", Ge(93.71)},
           {"tracking.all.hota", Ge(88.33)},
           {"velocity.moving.median_mps", Le(0.290)},
           {"velocity.moving.called_moving", Ge(97.78)},
           {"velocity.still.called_moving", Le(1.00)},
       }},
      {"PeopleYardWalk",
       FixedSensor("people/vlp16_yard_walk"),
       {
           {"objects.micro.boxes", Eq(205)},
           {"objects.micro.found", Ge(99.00)},
           {"objects.pedestrian.f1", Ge(86.50)},
           {"tracking.all.mota", Ge(-11.74)},
           {"tracking.all.idf1", Ge(54.34)},
           {"tracking.all.hota", Ge(59.15)},
           {"velocity.moving.median_mps", Le(0.273)},
           {"velocity.moving.called_moving", Ge(99.00)},
           {"velocity.still.called_moving", Le(101.00)},
       }},
      {"PeopleLabOne",
       FixedSensor("people/vlp16_lab_one"),
       {
           {"objects.micro.boxes", Eq(289)},
           {"objects.micro.found", Ge(98.65)},
           {"objects.pedestrian.f1", Ge(96.88)},
           {"tracking.all.mota", Ge(97.27)},
           {"tracking.all.idf1", Ge(56.93)},
           {"tracking.all.hota", Ge(67.43)},
           {"velocity.moving.median_mps", Le(0.181)},
           {"velocity.moving.called_moving", Ge(99.00)},
           {"velocity.still.called_moving", Le(41.00)},
       }},
      {"PeopleLabPair",
       FixedSensor("people/vlp16_lab_pair"),
       {
           {"objects.micro.boxes", Eq(720)},
           {"objects.micro.found", Ge(91.08)},
           {"objects.pedestrian.f1", Ge(83.50)},
           {"tracking.all.mota", Ge(78.72)},
           {"tracking.all.idf1", Ge(61.15)},
           {"tracking.all.hota", Ge(49.75)},
           {"velocity.moving.median_mps", Le(0.501)},
           {"velocity.moving.called_moving", Ge(99.00)},
           {"velocity.still.called_moving", Le(28.18)},
       }},
      {"PeopleXt32Walkers",
       FixedSensor("people/xt32_walkers", "labelled/xt32_walkers"),
       {
           {"objects.micro.boxes", Eq(240)},
           {"objects.micro.found", Ge(99.00)},
           {"objects.pedestrian.f1", Ge(99.00)},
           {"tracking.all.mota", Ge(92.75)},
           {"tracking.all.idf1", Ge(95.97)},
           {"tracking.all.hota", Ge(95.08)},
           {"velocity.moving.median_mps", Le(0.115)},
           {"velocity.moving.called_moving", Ge(99.00)},
           {"velocity.still.called_moving", Le(25.51)},
       }},
      {"PeopleYardSingle",
       Eval("objects", "people/vlp16_yard_single"),
       {
           {"objects.micro.boxes", Eq(166)},
           {"objects.micro.found", Ge(99.00)},
           {"objects.pedestrian.f1", Ge(96.62)},
           {"objects.vehicle.recall", Ge(99.00)},
       }},
      {"PeopleKitti",
       Eval("objects", "people/kitti_object"),
       {
           {"objects.micro.boxes", Eq(102)},
           {"objects.micro.found", Ge(96.05)},
           {"objects.pedestrian.f1", Ge(73.41)},
           {"objects.cyclist.f1", Ge(79.00)},
           {"objects.vehicle.f1", Ge(79.53)},
       }},
      {"Smoke",
       SmokeClip("weather/vlp16_smoke/onset"),
       {
           {"precision", Ge(98.94)},
           {"recall", Ge(94.06)},
           {"f1", Ge(96.44)},
           {"solids_lost", Le(0.25)},
       }},
      {"DarkAt1m", DarkCylinder(kPlumeAhead, 1), {{"kept", Ge(99.00)}}},
      {"DarkAt1_5m", DarkCylinder(kPlumeAhead, 1.5), {{"kept", Ge(99.00)}}},
      {"DarkAt4m", DarkCylinder(kPlumeAhead, 4), {{"kept", Ge(99.00)}}},
      {"Snow",
       Eval("smoke", "weather/sequences/36"),
       {
           {"points.lidar.airborne_points", Eq(97733)},
           {"points.lidar.precision", Ge(97.03)},
           {"points.lidar.recall", Ge(92.44)},
           {"points.lidar.f1", Ge(94.68)},
           {"points.lidar.solids_lost", Le(0.42)},
           {"points.lidar.road_users_lost", Le(0.63)},
       }},
  };
}

class Gate : public RealDataTest, public testing::WithParamInterface<GatedSet> {};

TEST_P(Gate, HoldsItsScores) {
  const Scores scores = GetParam().measure(Data(""));
  for (const auto& [name, limit] : GetParam().limits) {
    ASSERT_TRUE(scores.contains(name)) << "there is no " << name;
    std::cout << name << " " << scores.at(name) << "\n";
    EXPECT_THAT(scores.at(name), limit) << name;
  }
}

INSTANTIATE_TEST_SUITE_P(RealData, Gate, testing::ValuesIn(GatedSets()), testing::PrintToStringParamName());

}  // namespace
}  // namespace lookout
