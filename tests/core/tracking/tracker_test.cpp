#include "core/tracking/tracker.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <vector>

#include "core/geometry/polygon.hpp"

namespace lookout {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

constexpr KindProbabilities kLikeNothing{0.7F, 0.1F, 0.1F, 0.1F};
constexpr KindProbabilities kLikePerson{0.2F, 0.7F, 0.05F, 0.05F};
constexpr KindProbabilities kLikeCar{0.1F, 0, 0, 0.9F};

// A cluster that is made by hand: an upright block along x and y.
struct Block {
  float x_m = 0;
  float y_m = 0;
  float length_m = 0.4F;
  float width_m = 0.4F;
  KindProbabilities kinds = kLikeNothing;
  float bottom_m = -1;
};

const Block kRoof{11.5F, 0, 0.3F, 0.3F, kLikeNothing, 0.3F};

Cluster MakeBlockCluster(const Block& block, Instant time, std::vector<Point>& points) {
  Cluster cluster;
  cluster.time = time;
  cluster.box = {{block.x_m, block.y_m}, block.length_m, block.width_m, 0};
  cluster.ground_m = -1;
  cluster.bottom_m = block.bottom_m;
  cluster.top_m = 0.5F;
  const Eigen::Vector2f half_m(block.length_m / 2, block.width_m / 2);
  for (const Eigen::Vector2f& side : {Eigen::Vector2f(1, 1), {-1, 1}, {-1, -1}, {1, -1}}) {
    cluster.footprint.push_back(cluster.box.centre_m + side.cwiseProduct(half_m));
  }
  const int steps = static_cast<int>(10 * block.length_m);
  for (int step = 0; step <= steps; ++step) {
    const float x_m = block.x_m - half_m.x() + block.length_m * step / steps;
    for (const float z_m : {-1.0F, -0.6F, -0.2F, 0.5F}) {
      points.push_back({x_m, block.y_m - half_m.y(), z_m});
      points.push_back({x_m, block.y_m + half_m.y(), z_m});
    }
  }
  cluster.points = points;
  return cluster;
}

bool Covers(const Footprint& footprint, const Eigen::Vector2f& place_m) {
  for (std::size_t i = 0; i < footprint.size(); ++i) {
    const Eigen::Vector2f side_m = footprint[(i + 1) % footprint.size()] - footprint[i];
    if (Cross(side_m, place_m - footprint[i]) < -1e-3F) return false;
  }
  return true;
}

class TrackerOfBlocks : public testing::Test {
 protected:
  // A whole turn, `after_s` later than the one before.
  void See(const std::vector<Block>& blocks, double after_s = 0.1, std::size_t lidar = 0) {
    now_ += FromSeconds(after_s);
    std::vector<std::vector<Point>> points(blocks.size());
    std::vector<Cluster> clusters(blocks.size());
    std::vector<Detection> detections;
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      clusters[i] = MakeBlockCluster(blocks[i], now_, points[i]);
      detections.push_back({&clusters[i], blocks[i].kinds, {}});
    }
    const BeamLayout beams{.elevations_rad = {-0.3F, -0.2F, -0.1F, 0, 0.1F}};
    Sweep sweep;
    sweep.lidar = lidar;
    sweep.beams = &beams;
    sweep.turn_period = FromSeconds(0.1);
    sweep.time = now_;
    sweep.span_rad = kFullTurn<float>;
    sweep.detections = detections;
    tracker_.Update(sweep);
  }

  void KeepSeeing(const std::vector<Block>& blocks, int turns = 10) {
    for (int turn = 0; turn < turns; ++turn) See(blocks);
  }

  std::vector<TrackReport> Reports(const EgoState& ego = {}, double after_s = 0) {
    std::vector<TrackReport> reports;
    tracker_.Report(now_ + FromSeconds(after_s), ego, reports);
    return reports;
  }

  Tracker tracker_{2};
  Instant now_;
};

TEST_F(TrackerOfBlocks, ReportsEveryClusterAtOnceWithItsKind) {
  See({{5, 0}, {.x_m = 0, .y_m = 5, .kinds = kLikePerson}});
  const auto reports = Reports();
  ASSERT_THAT(reports, SizeIs(2));
  EXPECT_EQ(reports[0].kind, Kind::kUnknown);
  EXPECT_EQ(reports[1].kind, Kind::kPedestrian);
  EXPECT_NE(reports[0].id, reports[1].id);
  EXPECT_FALSE(reports[1].moving);
}

TEST_F(TrackerOfBlocks, ReportsInTheVehicleFrame) {
  See({{5, 1, 2, 0.4F}});
  const TrackReport report = Reports({.pose = {{5, -2}, Radians(90.0)}}).at(0);
  EXPECT_TRUE(report.box.centre_m.isApprox(Eigen::Vector2f(3, 0)));
  EXPECT_NEAR(report.box.heading_rad, Radians(-90.0), 1e-5);
  EXPECT_TRUE(Covers(report.footprint, {3.15F, 0.95F}));
  EXPECT_FALSE(Covers(report.footprint, {3.95F, 0.15F}));
}

TEST_F(TrackerOfBlocks, ExistenceRisesWithSightingsAndFallsWithMisses) {
  See({{5, 0}});
  const float at_first = Reports().at(0).existence;
  KeepSeeing({{5, 0}});
  EXPECT_GT(Reports().at(0).existence, at_first);
  See({});
  EXPECT_LT(Reports().at(0).existence, at_first);
  See({});
  EXPECT_THAT(Reports(), IsEmpty());
}

TEST_F(TrackerOfBlocks, NeverReusesAnId) {
  See({{5, 0}});
  const std::uint64_t first = Reports().at(0).id;
  KeepSeeing({});
  See({{5, 0}});
  EXPECT_GT(Reports().at(0).id, first);
}

TEST_F(TrackerOfBlocks, ForgetsWhenNoSweepsCome) {
  KeepSeeing({{5, 0}});
  EXPECT_EQ(Reports({}, 1).at(0).unseen, std::chrono::seconds(1));
  EXPECT_THAT(Reports({}, 3), IsEmpty());
}

TEST_F(TrackerOfBlocks, AFewOddViewsDoNotChangeTheKind) {
  KeepSeeing({{.x_m = 5, .kinds = kLikePerson}});
  KeepSeeing({{5, 0}}, 3);
  EXPECT_EQ(Reports().at(0).kind, Kind::kPedestrian);
  KeepSeeing({{5, 0}}, 30);
  EXPECT_EQ(Reports().at(0).kind, Kind::kUnknown);
}

TEST_F(TrackerOfBlocks, OneLargeBadViewDoesNotDecideTheKind) {
  See({{5, 0, 1.2F, 0.4F, kLikePerson}});
  KeepSeeing({{5, 0}}, 2);
  EXPECT_EQ(Reports().at(0).kind, Kind::kUnknown);
}

TEST_F(TrackerOfBlocks, TheBackOfACarIsAWholeCarAtOnceAndTakesInItsRoofButNoPerson) {
  See({{10, 0, 0.6F, 1.7F, kLikeCar}, kRoof, {13, 0.7F, 0.3F, 0.3F, kLikePerson}});
  const auto reports = Reports();
  ASSERT_THAT(reports, SizeIs(2));
  EXPECT_NEAR(reports[0].box.length_m, 3.8, 0.01);
  EXPECT_NEAR(reports[0].box.centre_m.x(), 9.7 + 1.9, 0.01);
  EXPECT_TRUE(Covers(reports[0].footprint, {11.6F, 0}));
  EXPECT_EQ(reports[1].kind, Kind::kPedestrian);
}

TEST_F(TrackerOfBlocks, FragmentsThatWereBornApartJoinOnceTheCarIsKnown) {
  See({{10, 0, 0.6F, 1.7F}, kRoof});
  ASSERT_THAT(Reports(), SizeIs(2));
  KeepSeeing({{10, 0, 0.6F, 1.7F, kLikeCar}, kRoof}, 4);
  ASSERT_THAT(Reports(), SizeIs(1));
  EXPECT_TRUE(Covers(Reports()[0].footprint, {11.6F, 0}));
}

TEST_F(TrackerOfBlocks, AHalfHiddenCarKeepsItsSizeAndPlace) {
  KeepSeeing({{10, 4, 4.4F, 1.8F, kLikeCar}});
  KeepSeeing({{8.8F, 4, 2, 1.8F, kLikeCar}}, 4);
  const auto reports = Reports();
  ASSERT_THAT(reports, SizeIs(1));
  EXPECT_NEAR(reports[0].box.length_m, 4.4, 0.25);
  EXPECT_NEAR(reports[0].box.centre_m.x(), 10, 0.15);
  EXPECT_FALSE(reports[0].moving);
}

TEST_F(TrackerOfBlocks, ACarInFragmentsStaysOneTrackThatCoversThem) {
  KeepSeeing({{10, 4, 4.4F, 1.8F, kLikeCar}});
  See({{8.8F, 4, 2, 1.8F, kLikeCar}, {11.9F, 4, 0.6F, 0.4F}});
  const auto reports = Reports();
  ASSERT_THAT(reports, SizeIs(1));
  EXPECT_EQ(reports[0].id, 1U);
  EXPECT_TRUE(Covers(reports[0].footprint, {7.8F, 3.1F}));
  EXPECT_TRUE(Covers(reports[0].footprint, {12.2F, 4.2F}));
}

TEST_F(TrackerOfBlocks, AFragmentThatComesFirstLeavesTheRestCovered) {
  KeepSeeing({{10, 4, 4.4F, 1.8F, kLikeCar}});
  for (int turn = 0; turn < 5; ++turn) {
    See({{11.9F, 4, 0.6F, 0.4F}}, 0.08);
    ASSERT_THAT(Reports(), SizeIs(1));
    EXPECT_TRUE(Covers(Reports()[0].footprint, {7.8F, 3.1F}));
    See({{9.3F, 4, 3, 1.8F, kLikeCar}}, 0.02);
    ASSERT_THAT(Reports(), SizeIs(1));
    EXPECT_EQ(Reports()[0].id, 1U);
    EXPECT_EQ(Reports()[0].kind, Kind::kVehicle);
  }
}

TEST_F(TrackerOfBlocks, TwoLidarsOutOfOrderGiveOneTrackThatCoversBothViews) {
  for (int turn = 0; turn < 10; ++turn) {
    See({{5, 0.1F}}, 0.11, 0);
    See({{5, -0.1F}}, -0.01, 1);
    ASSERT_THAT(Reports(), SizeIs(1));
  }
  const TrackReport report = Reports().at(0);
  EXPECT_EQ(report.id, 1U);
  EXPECT_FALSE(report.moving);
  EXPECT_TRUE(Covers(report.footprint, {5, 0.3F}));
  EXPECT_TRUE(Covers(report.footprint, {5, -0.3F}));
}

TEST_F(TrackerOfBlocks, WhatOnlyOneOfTwoLidarsSeesKeepsItsId) {
  for (int turn = 0; turn < 20; ++turn) {
    See({{5, 0}}, 0.01, 0);
    See({}, 0.09, 1);
    ASSERT_THAT(Reports(), SizeIs(1));
    ASSERT_EQ(Reports()[0].id, 1U);
  }
}

TEST_F(TrackerOfBlocks, TheNearestWinWhenThereIsNoRoom) {
  std::vector<Block> blocks;
  for (int row = 35; row > -35; --row) {
    for (int column = 35; column > -35; --column) blocks.push_back({1.5F * column, 1.5F * row});
  }
  See(blocks);
  EXPECT_EQ(tracker_.overflow_count(), blocks.size() - kMaxTracks);
  ASSERT_THAT(Reports(), SizeIs(kMaxTracks));
  for (const TrackReport& report : Reports()) ASSERT_LT(report.box.centre_m.norm(), 39);

  See({{2.25F, 2.25F, 3, 0.1F}}, 0.01, 1);
  EXPECT_LE(Reports().size(), kMaxTracks);
  EXPECT_TRUE(std::ranges::any_of(
      Reports(), [](const TrackReport& report) { return Covers(report.footprint, {2.25F, 2.25F}); }));
}

}  // namespace
}  // namespace lookout
