#include <gmock/gmock.h>

#include "lab/evaluation/evaluate_smoke.hpp"
#include "support/real_data.hpp"

namespace lookout {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

std::vector<double> SmokeRow(const Report& report, std::string_view table, std::string_view row) {
  const auto& rows = std::ranges::find(report.tables, table, &ScoreTable::key)->rows;
  return std::ranges::find(rows, row, &ScoreTable::Row::key)->values;
}

TEST(SmokeScores, FollowThePapersRuleWithVanishedScansApart) {
  const SmokeRun run{
      .scans = {{.returns = 100, .airborne = 11, .paper_alarm = true, .said_airborne = {10, 11}},
                {.returns = 100, .airborne = 50, .said_airborne = {50, 50}},
                {.returns = 100, .airborne = 10, .paper_alarm = true},
                {.returns = 100, .paper_alarm = true, .said_unknown = {true, false}},
                {.returns = 100},
                {.returns = 10, .vanished = 90, .said_unknown = {true, true}},
                {}},
      .points = {}};
  const Report report = SmokeReport({{1, run}});
  EXPECT_THAT(SmokeRow(report, "scans", "paper"),
              ElementsAre(2, 3, 50, DoubleNear(66.7, 0.1), DoubleNear(33.3, 0.1), 40));
  EXPECT_THAT(SmokeRow(report, "scans", "lidar"), ElementsAre(2, 3, 50, 0, 100, 80));
  EXPECT_THAT(SmokeRow(report, "scans", "lidar_and_camera"), ElementsAre(2, 3, 100, 0, 100, 100));
  EXPECT_THAT(SmokeRow(report, "scans", "wary"), ElementsAre(2, 3, 100, 0, 100, 100));
  EXPECT_EQ(SmokeRow(report, "clear_air", "paper").front(), 0);
  EXPECT_THAT(SmokeRow(report, "vanished", "lidar"), ElementsAre(1, 100, DoubleNear(33.3, 0.1)));
}

TEST(SmokeScores, APlumeOnTheLeftIsInTheLeftStripsOnceItHasCome) {
  Scene scene{.objects = {Wall({8, -10}, {8, 10})}};
  scene.air.plumes = {{.x_m = 4, .y_m = 2.2F, .width_m = 3.5F, .spell = {.appear_s = 0.45, .growth_s = 0.5}}};
  scene.camera = {.intrinsics = Intrinsics::Ideal(120, 80, Radians(70.0F))};
  const SmokeRun run = RunSmokeScene(scene, FromSeconds(1.3), {}, BuiltInSmokeModel());
  ASSERT_EQ(run.scans.size(), 12U * 3);
  EXPECT_GT(run.scans.front().returns, 500);
  EXPECT_EQ(run.scans.front().airborne, 0);
  const SmokeScan& left = run.scans[run.scans.size() - 3];
  EXPECT_GT(left.airborne, left.returns / 10);
  EXPECT_THAT(left.said_airborne, testing::Each(testing::Gt(left.returns / 10)));
  EXPECT_EQ(run.scans.back().airborne + run.scans.back().vanished, 0);
  EXPECT_GT(run.points[kWithCamera].airborne.F1(), 80);
}

using SnowLabels = RealDataTest;

TEST_F(SnowLabels, RepeatedEchoesCountOnce) {
  const AirborneCounts counts = RunAirborneLabels(Data("weather/sequences/36"), {}, [](double) {});
  EXPECT_NEAR(counts.solids + counts.airborne.right + counts.airborne.missed, 1'250'000, 50'000);
  EXPECT_GT(counts.airborne.F1(), 90);
}

}  // namespace
}  // namespace lookout
