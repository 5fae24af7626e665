#include <gmock/gmock.h>

#include <limits>
#include <memory>
#include <random>

#include "core/segmentation/segmented_scene.hpp"
#include "support/footprints.hpp"
#include "support/property.hpp"

namespace lookout {
namespace {

using testing::IsEmpty;
using testing::SizeIs;
using namespace std::chrono_literals;

SceneObject PersonAt(double x_m, double y_m) {
  return {.shape = Shape::kPerson, .motion = {.x_m = x_m, .y_m = y_m}};
}

std::vector<SceneObject> Room(double half_x_m, double half_y_m) {
  return {
      Wall({-half_x_m, -half_y_m}, {half_x_m, -half_y_m}), Wall({half_x_m, -half_y_m}, {half_x_m, half_y_m}),
      Wall({half_x_m, half_y_m}, {-half_x_m, half_y_m}), Wall({-half_x_m, half_y_m}, {-half_x_m, -half_y_m})};
}

BeamLayout SixtyFourBeams() {
  BeamLayout beams;
  for (int ring = 0; ring < 64; ++ring)
    beams.elevations_rad.push_back(Radians(-24 + 0.42F * static_cast<float>(ring)));
  return beams;
}

TEST(Clusters, PersonIsOneClusterATurnAtAnyRangeAndBearing) {
  ExpectProperty(
      [] {
        const double range_m = *rc::gen::resize(100, rc::gen::inRange(10, 200)) / 10.0;
        const double bearing_rad = Radians(1.0 * *rc::gen::resize(100, rc::gen::inRange(25, 335)));
        const Eigen::Vector2d place_m =
            range_m * Eigen::Vector2d(std::cos(bearing_rad), std::sin(bearing_rad));
        const auto found = SegmentedScene({.objects = {PersonAt(place_m.x(), place_m.y())}}).ClustersOf(0);
        RC_ASSERT(found.size() == 2U);
        RC_ASSERT((found[0].cluster.box.centre_m.cast<double>() - place_m).norm() < 0.25);
      },
      25);
}

TEST(Clusters, CarAcrossZeroDegreesIsWholeInPackets) {
  const SceneObject car{.shape = Shape::kCar, .motion = {.x_m = 6, .heading_rad = Radians(90.0)}};
  const auto found = SegmentedScene({.objects = {car}}, 3).ClustersOf(0);
  // The recording begins and ends in the middle of it.
  ASSERT_THAT(found, SizeIs(4));
  EXPECT_NEAR(found[1].cluster.box.length_m, 4.4, 0.25);
  EXPECT_NEAR(found[2].cluster.box.length_m, 4.4, 0.25);
}

TEST(Clusters, WallAcrossZeroDegreesIsWholeInACloud) {
  const auto segmenter = std::make_unique<Segmenter>(SegmenterOptions{}, SixtyFourBeams());
  segmenter->AddCloud(CastTurn({.objects = {Wall({6, -2}, {6, 2})}}, SixtyFourBeams(), Radians(0.2F)).points,
                      {});
  const auto clusters = segmenter->Collect();
  ASSERT_EQ(clusters.size(), 1);
  EXPECT_NEAR(clusters[0].box.length_m, 4, 0.1);
  EXPECT_FALSE(clusters[0].is_piece);
}

TEST(Clusters, BoxFollowsTheSidesOfACarSeenFromItsCorner) {
  Scene scene{
      .objects = {{.shape = Shape::kCar, .motion = {.x_m = 3, .y_m = 8, .heading_rad = Radians(20.0)}}}};
  scene.sensor.model = "hdl-32e";
  const OrientedBox box = SegmentedScene(scene).ClustersOf(0).at(0).cluster.box;
  EXPECT_NEAR(Degrees(box.heading_rad), 20, 3);
  EXPECT_NEAR(box.length_m, 4.4, 0.4);
}

TEST(Clusters, ComeWithinMillisecondsOfTheBeamLeaving) {
  const auto found = SegmentedScene({.objects = {PersonAt(-5, 0)}}, 3).ClustersOf(0);
  ASSERT_THAT(found, SizeIs(3));
  EXPECT_NEAR(Milliseconds(found[1].cluster.time.time_since_epoch()), 150, 1.5);
  EXPECT_LT(found[1].collected - found[1].cluster.time, 4ms);
}

TEST(Clusters, PersonByALongWallIsNotHeldBackWithIt) {
  for (const double x_m : {-6.0, -2.0, 3.0}) {
    const SegmentedScene seen({.objects = {PersonAt(x_m, 3.55), Wall({-15, 4}, {15, 4})}});
    const auto found = seen.ClustersOf(0).back();
    EXPECT_LT(found.cluster.box.length_m, 2) << x_m;
    EXPECT_LT(found.collected - found.cluster.time, 10ms) << x_m;
  }
}

TEST(Clusters, PersonComesApartFromWhatTheyStandBy) {
  for (const SceneObject& company :
       {PersonAt(0.6, 5), SceneObject{.shape = Shape::kCar, .motion = {.x_m = 2.65, .y_m = 5}},
        Wall({-5, 5.5}, {5, 5.5}), SceneObject{.shape = Shape::kPole, .motion = {.x_m = 0.55, .y_m = 5}}}) {
    Scene scene{.objects = {PersonAt(0, 5), company}};
    for (SceneObject& object : scene.objects) {
      if (object.shape == Shape::kPerson) object.motion.heading_rad = Radians(90.0);
    }
    scene.sensor.model = "hdl-32e";
    const auto found = SegmentedScene(scene).ClustersOf(0);
    ASSERT_THAT(found, SizeIs(2));
    EXPECT_LT(found[1].cluster.box.length_m, 1.1) << static_cast<int>(company.shape);
  }
}

TEST(Clusters, CoupleOneHalfBehindTheOtherIsCutBetweenTheirHeads) {
  for (const double aside_m : {-0.25, -0.15, 0.15, 0.25}) {
    Scene scene{.objects = {PersonAt(0, 8), PersonAt(aside_m, 8.5)}};
    scene.objects[0].height_m = 1.6F;
    scene.objects[1].height_m = 1.85F;
    scene.sensor.model = "vls-128";
    scene.sensor.mount.position_m.z() = 1.8F;
    const SegmentedScene seen(scene, 1);
    ASSERT_THAT(seen.clusters, SizeIs(2)) << aside_m;
    EXPECT_NE(seen.ClustersOf(0).at(0).cluster.number, seen.ClustersOf(1).back().cluster.number) << aside_m;
  }
}

TEST(Clusters, RucksackIsNoSecondPerson) {
  Scene scene{.objects = {PersonAt(0, 8),
                          {.motion = {.x_m = -0.3, .y_m = 8.1},
                           .length_m = 0.35F,
                           .width_m = 0.3F,
                           .height_m = 0.7F,
                           .lift_m = 0.8F}}};
  scene.sensor.model = "vls-128";
  scene.sensor.mount.position_m.z() = 1.8F;
  EXPECT_THAT(SegmentedScene(scene, 1).clusters, SizeIs(1));
}

TEST(Clusters, RaisedHandsAreNoHeads) {
  for (const char* model : {"vlp-16", "hdl-32e"}) {
    for (const double turn_rad : {0.0, 0.6, 1.2}) {
      Scene scene{.objects = {PersonAt(0, 5)}};
      for (const double aside_m : {-0.28, 0.28}) {
        scene.objects.push_back(
            {.motion = {.x_m = aside_m * std::cos(turn_rad), .y_m = 5 + aside_m * std::sin(turn_rad)},
             .length_m = 0.08F,
             .width_m = 0.08F,
             .height_m = 0.65F,
             .lift_m = 1.35F});
      }
      scene.sensor.model = model;
      EXPECT_THAT(SegmentedScene(scene, 1).clusters, SizeIs(1)) << model << ", turned by " << turn_rad;
    }
  }
}

TEST(Clusters, MirrorImageInAWetFloorIsNoObstacle) {
  SimulatedCloud cloud = CastTurn({.objects = {PersonAt(0, 6)}}, SixtyFourBeams(), Radians(0.2F));
  for (std::size_t i = 0; i < cloud.hits.size(); ++i) {
    const Point real = cloud.points[i];
    if (cloud.hits[i] == 0) cloud.points.push_back({real.x_m, real.y_m, -2 - real.z_m, 0});
  }
  const auto segmenter = std::make_unique<Segmenter>(SegmenterOptions{}, SixtyFourBeams());
  segmenter->AddCloud(cloud.points, {});
  const auto clusters = segmenter->Collect();
  ASSERT_EQ(clusters.size(), 1);
  EXPECT_GT(clusters[0].bottom_m, -1.3);
}

TEST(Clusters, StrayEchoesOfAnotherLidarMakeNone) {
  SimulatedCloud cloud = CastTurn({}, SixtyFourBeams(), Radians(0.2F));
  std::mt19937 random(1);
  for (int stray = 0; stray < 200; ++stray) {
    Point& point = cloud.points[random() % cloud.points.size()];
    const float stretch =
        std::uniform_real_distribution<float>(2, 100)(random) / std::hypot(point.x_m, point.y_m);
    point = {point.x_m * stretch, point.y_m * stretch, point.z_m * stretch, 0};
  }
  const auto segmenter = std::make_unique<Segmenter>(SegmenterOptions{}, SixtyFourBeams());
  segmenter->AddCloud(cloud.points, {});
  EXPECT_EQ(segmenter->Collect().size(), 0);
}

TEST(Clusters, KerbDoesNotStringPeopleTogether) {
  Scene scene{.objects = {PersonAt(-1.5, 3.2), PersonAt(1.5, 3.2)},
              .ground = {.patches = {{.y_m = 13, .length_m = 100, .width_m = 20, .height_m = 0.15F}}}};
  scene.sensor.model = "hdl-32e";
  EXPECT_LT(SegmentedScene(scene).ClustersOf(0).at(0).cluster.box.length_m, 1);
}

TEST(Clusters, CrateOfJustKerbHeightIsOneCluster) {
  Scene scene{.objects = {{.motion = {.y_m = 0.8}, .length_m = 0.5F, .width_m = 0.5F, .height_m = 0.3F}},
              .vehicle = {.pitch_amplitude_rad = Radians(4.0F)}};
  scene.sensor.mount.position_m.z() = 0.3F;
  EXPECT_THAT(SegmentedScene(scene, 5).ClustersOf(0), SizeIs(5));
}

TEST(Clusters, RoomComesInPiecesThatCoverItsWallsAndNoFreeFloor) {
  for (const auto& [half_x_m, half_y_m] :
       {std::pair{1.5F, 1.2F}, {5.0F, 4.0F}, {25.0F, 1.2F}, {18.0F, 14.0F}}) {
    const SegmentedScene seen({.objects = Room(half_x_m, half_y_m)}, 3);
    for (const auto& [number, found] : seen.clusters) {
      for (float x = -1; x <= 1; x += 1.0F / 32) {
        for (float y = -1; y <= 1; y += 1.0F / 32) {
          const Eigen::Vector2f free_m(x * (0.988F * half_x_m - 0.5F), y * (0.988F * half_y_m - 0.5F));
          if (free_m.norm() > 20) continue;  // There a wedge is as wide as the margin.
          ASSERT_LT(DepthInside(found.cluster.footprint, free_m), 0) << found;
        }
      }
    }
    for (const auto& r : seen.returns) {
      if (!r.cluster) continue;
      ASSERT_GT(DepthInside(seen.clusters.at(*r.cluster).cluster.footprint, r.levelled_m.head<2>()), -0.01F);
    }
    EXPECT_GT(seen.Share(0, PointLabel::kObstacle), 0.9);
  }
}

TEST(Clusters, LongTrailerCloseByIsAllInClusters) {
  const SegmentedScene seen({.objects = {Wall({-6, 1.5}, {6, 1.5})}});
  for (const auto& r : seen.returns) {
    if (r.hit == 0 && r.label == PointLabel::kObstacle && r.levelled_m.z() < 1) {
      ASSERT_TRUE(r.cluster.has_value());
    }
  }
  EXPECT_GT(seen.Share(0, PointLabel::kObstacle), 0.98);
}

TEST(Clusters, CeilingJoinsNothingButALowBeamIsAnObstacle) {
  Scene scene{
      .objects = {PersonAt(0, 7),
                  {.length_m = 40, .width_m = 40, .height_m = 0.2F, .lift_m = 2.6F},
                  {.motion = {.x_m = -5}, .length_m = 0.3F, .width_m = 4, .height_m = 0.3F, .lift_m = 1.6F}}};
  const SegmentedScene seen(scene);
  EXPECT_LT(seen.ClustersOf(0).at(0).cluster.top_m, 0.85);
  EXPECT_THAT(seen.ClustersOf(1), IsEmpty());
  EXPECT_THAT(seen.ClustersOf(2), SizeIs(2));
}

TEST(Clusters, AnyMountGivesTheSameObstacleAndLabelsEachReturnOnce) {
  for (const auto& [roll_deg, pitch_deg, yaw_deg] : {std::tuple{0.0F, 0.0F, 130.0F},
                                                     {180.0F, 0.0F, 0.0F},
                                                     {0.0F, 25.0F, 0.0F},
                                                     {180.0F, -20.0F, 10.0F},
                                                     {0.0F, 80.0F, 0.0F}}) {
    Scene scene{.objects = {PersonAt(0, 4)}};
    scene.sensor.mount = {{0, 0, 1.2F}, Radians(roll_deg), Radians(pitch_deg), Radians(yaw_deg)};
    const SegmentedScene seen(scene, 3);
    SCOPED_TRACE(testing::Message() << roll_deg << " " << pitch_deg << " " << yaw_deg);
    ASSERT_THAT(seen.ClustersOf(0), SizeIs(3));
    EXPECT_THAT(seen.clusters, SizeIs(3));
    EXPECT_LT((seen.ClustersOf(0)[1].cluster.box.centre_m - Eigen::Vector2f(0, 4)).norm(), 0.25);
    for (const auto& r : seen.returns) ASSERT_EQ(r.times_labelled, r.hit == kHitNothing ? 0 : 1);
  }
}

struct LabelCounter : PointLabelSink {
  void OnLabel(std::uint64_t index, PointLabel /*label*/, std::optional<std::uint32_t> /*cluster*/) override {
    ++counts.at(index);
  }
  std::vector<int> counts;
};

TEST(Clusters, CloudOfNoiseAndNonsenseLosesNoReturn) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const std::array nonsense{
      std::numeric_limits<float>::quiet_NaN(), kInfinity, -kInfinity, 0.0F, 1e30F, 1e-30F};
  LabelCounter labels;
  const auto segmenter = std::make_unique<Segmenter>(SegmenterOptions{}, SixtyFourBeams(), &labels);
  ExpectProperty(
      [&] {
        std::mt19937 random(*rc::gen::arbitrary<unsigned>());
        std::normal_distribution<float> spread(0, *rc::gen::element(0.2F, 3.0F, 150.0F));
        const auto value = [&] {
          return random() % 20 == 0 ? nonsense[random() % nonsense.size()] : spread(random);
        };
        std::vector<Point> cloud(*rc::gen::element(0, 1, 385, 20000));
        for (Point& point : cloud) point = {value(), value(), value(), value()};
        labels.counts.assign(cloud.size(), 0);
        segmenter->AddCloud(cloud, {});
        for (const Cluster& cluster : segmenter->Collect()) {
          RC_ASSERT(cluster.box.centre_m.allFinite() && cluster.footprint.size() >= 3);
          for (const Point& point : cluster.points) RC_ASSERT(point.intensity >= 0 && point.intensity <= 1);
        }
        for (std::size_t i = 0; i < cloud.size(); ++i)
          RC_ASSERT(labels.counts[i] == (IsReturn(cloud[i]) ? 1 : 0));
      },
      30);
}

}  // namespace
}  // namespace lookout
