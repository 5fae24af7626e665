#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "core/geometry/angles.hpp"
#include "lab/evaluation/kitti_mot.hpp"
#include "lab/evaluation/place_grid.hpp"
#include "lab/evaluation/tracking_metrics.hpp"

namespace lookout {
namespace {

TEST(Overlap, IsSharedVolumeOverJointVolume) {
  const UprightBox cube{{0, 0, 0}, {2, 2, 2}};
  EXPECT_FLOAT_EQ(IntersectionOverUnion(cube, cube), 1);
  EXPECT_FLOAT_EQ(IntersectionOverUnion(cube, {{1, 1, 1}, {2, 2, 2}}), 1.0F / 15);
  EXPECT_FLOAT_EQ(IntersectionOverUnion(cube, {{0, 0, 0}, {1, 1, 1}}), 1.0F / 8);
  // The shared octagon has 8 (sqrt 2 - 1) square metres.
  EXPECT_NEAR(IntersectionOverUnion(cube, {{0, 0, 0}, {2, 2, 2}, Radians(45.0F)}), std::sqrt(0.5), 1e-6);
  EXPECT_EQ(IntersectionOverUnion(cube, {{0, 0, 3}, {2, 2, 2}}), 0);
  EXPECT_EQ(IntersectionOverUnion(cube, {{0, 0, 0}, {0, 0, 1}}), 0);
}

TEST(PlaceGrid, FindsEveryPlaceInABoxHoweverFarOutAndFewOthers) {
  std::vector<Eigen::Vector3f> places_m{Eigen::Vector3f::Constant(NAN)};
  for (int x = -150; x <= 150; ++x) {
    for (int y = -10; y <= 10; ++y) places_m.emplace_back(x, y, 0);
  }
  const PlaceGrid grid(places_m);
  for (const float x_m : {-140.0F, -96.0F, 0.3F, 95.0F}) {
    const UprightBox box{{x_m, 1, 0}, {7, 2, 1}, 0.7F};
    const auto holds = [&](const Eigen::Vector3f& place_m) { return box.Holds(place_m, 0.7F); };
    const std::vector<std::uint32_t> near = grid.Near(box, 0.7F);
    EXPECT_EQ(std::ranges::count_if(near, holds, [&](std::uint32_t i) { return places_m[i]; }),
              std::ranges::count_if(places_m, holds));
    EXPECT_LT(near.size(), places_m.size() / 5);
  }
}

TEST(Tally, GivesPrecisionRecallAndF1) {
  const Tally tally{.right = 6, .wrong = 2, .missed = 4};
  EXPECT_DOUBLE_EQ(tally.Precision(), 75);
  EXPECT_DOUBLE_EQ(tally.Recall(), 60);
  EXPECT_NEAR(tally.F1(), 66.667, 1e-3);
  EXPECT_TRUE(std::isnan(Tally().F1()));
  EXPECT_DOUBLE_EQ(MacroF1(std::vector<Tally>{{1, 0, 0}, {1, 1, 1}, {0, 5, 0}}), 75);
}

TEST(AveragePrecision, TakesTheBestPrecisionAtEachRecallOrMore) {
  // Of 4: precision 1 up to recall 1/4, 3/4 up to 3/4, and then 0.
  EXPECT_NEAR(AveragePrecision({{1, false}, {2, true}, {3, true}, {4, false}, {5, true}}, 4), 62.5, 1e-4);
  EXPECT_NEAR(AveragePrecision({{1, true}, {1, false}}, 1), 50, 1e-4);
  EXPECT_TRUE(std::isnan(AveragePrecision({}, 0)));
}

TEST(Quantile, LiesBetweenValues) {
  EXPECT_DOUBLE_EQ(Quantile({4, 1, 3, 2}, 0.5), 2.5);
  EXPECT_DOUBLE_EQ(Quantile({4, 1, 3, 2}, 1), 4);
}

TrackedFrame OneObject(std::vector<std::uint64_t> tracks, const std::vector<float>& similarities) {
  return {{7},
          std::move(tracks),
          PairsWithGain(Eigen::RowVectorXf::Map(similarities.data(), std::ssize(similarities)))};
}

TEST(TrackingCounts, OfAMissAFalseTrackAndASwitch) {
  const TrackingCounts counts =
      CountTracking(std::vector{OneObject({1}, {1}), OneObject({1}, {1}), OneObject({1, 3}, {1, 0}),
                                OneObject({}, {}), OneObject({2}, {1})});
  EXPECT_EQ(counts.switches, 1);
  EXPECT_DOUBLE_EQ(counts.Mota(), 40);  // 1 - 3 / 5
  EXPECT_DOUBLE_EQ(counts.Idf1(), 60);  // 2 x 3 / (5 + 5)
  // DetA is 4 / 6. AssA is (3 x 3/5 + 1 x 1/5) / 4.
  EXPECT_NEAR(counts.MeanOf(&TrackingCounts::AssA), 50, 1e-6);
  EXPECT_NEAR(counts.MeanOf(&TrackingCounts::Hota), 100 * std::sqrt(1.0 / 3), 1e-6);

  TrackingCounts twice = counts;
  twice += counts;
  EXPECT_DOUBLE_EQ(twice.Hota(0), counts.Hota(0));
  EXPECT_DOUBLE_EQ(twice.Mota(), counts.Mota());
}

TEST(TrackingCounts, AnObjectKeepsItsTrackThoughAnotherComesNearer) {
  const TrackingCounts counts =
      CountTracking(std::vector{OneObject({1}, {0.8F}), OneObject({1, 2}, {0.6F, 0.9F})});
  EXPECT_EQ(counts.switches, 0);
  EXPECT_NEAR(counts.Motp(), 70, 1e-4);
}

TEST(TrackingCounts, HotaFallsWithDistance) {
  EXPECT_NEAR(CountTracking(std::vector{OneObject({1}, {0.62F})}).MeanOf(&TrackingCounts::Hota), 1200.0 / 19,
              1e-6);
}

KittiLabel CarAt(int frame, int track, float x_m, float score = 1) {
  return {.frame = frame,
          .track = track,
          .type = "Car",
          .picture_px = {Eigen::Vector2d(0, 0), Eigen::Vector2d(50, 50)},
          .box = {{x_m, 0, 0}, {4, 2, 1}},
          .score = score};
}

TEST(KittiMot, CountsASwitchOnlyBetweenFramesInARow) {
  const MotSequence sequence{{CarAt(0, 1, 10), CarAt(1, 1, 10), CarAt(2, 1, 10), CarAt(3, 1, 10)},
                             {CarAt(0, 5, 10), CarAt(1, 6, 10), CarAt(3, 7, 12)}};
  const MotScores scores = ScoreKittiMot({&sequence, 1}, "Car");
  EXPECT_EQ(scores.best.switches, 1);
  EXPECT_DOUBLE_EQ(scores.best.Mota(), 50);
  EXPECT_NEAR(scores.best.Motp(), 700.0 / 9, 1e-4);  // 1, 1 and 1/3
}

TEST(KittiMot, IgnoresWhatTheBenchmarkDoesAndDropsWeakTracks) {
  MotSequence sequence{
      {CarAt(0, 1, 10), CarAt(1, 1, 10), CarAt(0, 2, 20), CarAt(0, 3, 30), CarAt(0, 4, 40), CarAt(1, -1, 0)},
      {CarAt(0, 1, 10), CarAt(1, 1, 10), CarAt(0, 2, 20), CarAt(0, 3, 60), CarAt(1, 4, 70),
       CarAt(0, 5, 80, -1)}};
  sequence.truth[2].type = "Van";
  sequence.truth[3].truncation = 1;
  sequence.truth[4].occlusion = 3;
  sequence.truth[5].type = "DontCare";
  sequence.results[3].picture_px.max().y() = 25;
  const MotScores scores = ScoreKittiMot({&sequence, 1}, "Car");
  EXPECT_EQ(scores.best.boxes, 2);
  EXPECT_DOUBLE_EQ(scores.unfiltered.Mota(), 50);
  EXPECT_DOUBLE_EQ(scores.best.Mota(), 100);
}

TEST(KittiMot, SamotaIsTheShareOfRecallsThatAreReachedWithoutFault) {
  MotSequence sequence;
  for (int i = 0; i < 80; ++i) {
    sequence.truth.push_back(CarAt(i, i, 10));
    if (i < 40) sequence.results.push_back(CarAt(i, i, 10, static_cast<float>(i)));
  }
  EXPECT_NEAR(ScoreKittiMot({&sequence, 1}, "Car").samota, 50, 1e-6);
}

}  // namespace
}  // namespace lookout
