#include "lab/evaluation/evaluations.hpp"

#include <gmock/gmock.h>

#include "core/base/input_error.hpp"
#include "lab/evaluation/crowd.hpp"
#include "lab/simulation/trajectory.hpp"

namespace lookout {
namespace {

double ScoreIn(const Report& report, std::size_t table_index, const std::string& row,
               const std::string& column) {
  const ScoreTable& table = report.tables.at(table_index);
  const auto found = std::ranges::find(table.rows, row, &ScoreTable::Row::key);
  return table.rows.at(found - table.rows.begin())
      .values.at(std::ranges::find(table.columns, column, &ScoreTable::Column::key) - table.columns.begin());
}

KnownObject ObjectAt(float x_m, std::optional<Kind> kind, bool is_scored = true) {
  return {.label = {static_cast<int>(x_m), kind, {{x_m, 0, 0.5F}, {1, 1, 1}}}, .is_scored = is_scored};
}

TrackReport TrackAt(float x_m, Kind kind) {
  TrackReport track;
  track.id = static_cast<std::uint64_t>(x_m);
  track.kind = kind;
  track.box = {{x_m, 0}, 1, 1};
  track.top_m = 1;
  track.existence = track.kind_probabilities[static_cast<std::size_t>(kind)] = 1 / x_m;
  return track;
}

Frame MixedFrame() {
  using enum Kind;
  return {
      .name = "a",
      .objects = {ObjectAt(3, kPedestrian), ObjectAt(6, kPedestrian), ObjectAt(9, kPedestrian),
                  ObjectAt(12, kVehicle), ObjectAt(15, std::nullopt, false), ObjectAt(18, kUnknown, false)},
      .tracks = {TrackAt(3, kPedestrian), TrackAt(6, kUnknown), TrackAt(12.25F, kVehicle),
                 TrackAt(15, kVehicle), TrackAt(18, kPedestrian), TrackAt(21, kUnknown),
                 TrackAt(40, kCyclist)}};
}

TEST(EvaluateObjects, CountsEachFateOfABoxAndOfATrack) {
  const Report report = EvaluateObjects([](const FrameUser& use) { use(MixedFrame()); }, {});
  EXPECT_THAT(report.tables[1].rows[0].values, testing::ElementsAre(1, 0, 0, 1, 1));
  EXPECT_EQ(ScoreIn(report, 1, "background", "pedestrian"), 1);
  EXPECT_DOUBLE_EQ(ScoreIn(report, 0, "pedestrian", "f1"), 40);
  EXPECT_DOUBLE_EQ(ScoreIn(report, 0, "micro", "found"), 75);
  EXPECT_DOUBLE_EQ(ScoreIn(report, 0, "micro", "f1"), 400.0 / 7);
  EXPECT_DOUBLE_EQ(ScoreIn(report, 0, "macro", "f1"), 70);
  EXPECT_DOUBLE_EQ(ScoreIn(report, 0, "pedestrian", "ap_iou"), 32.5);  // 13 of 40 recalls
  EXPECT_DOUBLE_EQ(ScoreIn(report, 0, "vehicle", "ap_place"), 100);
  EXPECT_DOUBLE_EQ(ScoreIn(report, 0, "vehicle", "ap_iou"), 0);  // 0.6 is too little.
}

TEST(EvaluateTracking, MatchesTracksOfAnyKindAndMeasuresSettledVelocities) {
  Frame frame = MixedFrame();
  frame.objects[0].velocity_mps = Eigen::Vector2f(2, 0);
  frame.tracks[0].velocity_mps = {2.3F, 0.4F};
  const Report report = EvaluateTracking(
      [&](const FrameUser& use) {
        for (int i = 0; i < 6; ++i) use(frame);
      },
      {});
  EXPECT_DOUBLE_EQ(ScoreIn(report, 0, "all", "mota"), 50);
  EXPECT_DOUBLE_EQ(ScoreIn(report, 0, "all", "idf1"), 75);
  EXPECT_EQ(ScoreIn(report, 1, "moving", "boxes"), 2);
  EXPECT_NEAR(ScoreIn(report, 1, "moving", "median_mps"), 0.5, 1e-6);
}

TEST(Evaluations, RefuseToScoreNothing) {
  const FrameSource empty = [](const FrameUser& use) { use({}); };
  EXPECT_THROW(EvaluateGround(empty, {}), InputError);
  EXPECT_THROW(EvaluateClustering(empty, {}), InputError);
  EXPECT_THROW(EvaluateObjects(empty, {}), InputError);
  EXPECT_THROW(EvaluateTracking(empty, {}), InputError);
}

TEST(Evaluations, ScoreALonePersonInASceneWell) {
  const Scene scene{.objects = {{.shape = Shape::kPerson, .motion = {.x_m = 4, .y_m = 1}}}};
  Frame last;
  PlayScene(scene, std::chrono::milliseconds(350), {}, {}, [&](const Frame& frame) { last = frame; });
  const FrameSource frames = [&](const FrameUser& use) { use(last); };
  EXPECT_GT(ScoreIn(EvaluateGround(frames, {}), 0, "all", "f1"), 99);
  EXPECT_EQ(ScoreIn(EvaluateObjects(frames, {}), 0, "pedestrian", "found"), 100);
  EXPECT_THROW(EvaluateTracking(frames, {}), InputError);
  const Report clustering = EvaluateClustering(frames, {});
  EXPECT_EQ(clustering.tables[0].rows.size(), 18);
  EXPECT_GT(ScoreIn(clustering, 0, "lookout", "iou"), 60);
  EXPECT_GT(ScoreIn(clustering, 0, "euclidean_height_cut", "iou"), 60);

  // Every second point of the ground is now said to be a road user's.
  for (std::size_t i = 0, count = 0; i < last.point_truth.size(); ++i) {
    if (last.point_truth[i] == PointTruth::kGround && ++count % 2 == 0)
      last.point_truth[i] = PointTruth::kRoadUser;
  }
  const Report ground = EvaluateGround(frames, {});
  EXPECT_NEAR(ScoreIn(ground, 0, "all", "precision"), 50, 1);
  EXPECT_NEAR(ScoreIn(ground, 0, "all", "recall"), 100, 1);
}

TEST(CrowdScene, HasNobodyWalkThroughAnother) {
  const Scene scene = CrowdScene(30, std::chrono::seconds(3), 4);
  for (int a = 0; a < 30; ++a) {
    for (int b = 0; b < a; ++b) {
      const auto place_m = [&](int who) {
        return Trajectory(scene.objects[who].motion).At(2).pose.position_m;
      };
      EXPECT_GT((place_m(a) - place_m(b)).norm(), 0.5);
    }
  }
}

TEST(Report, HasOneFormForPeopleOneForProgramsAndKeepsNamesAsText) {
  const Report report{
      .title = "<script>&",
      .tables = {{"t", "Title", {{"n", 0}, {"f1"}}, {{"all", {12, 50.26}}, {"no", {0, NAN}}}}},
      .pictures = {{.caption = "\"><img src=x>", .side_m = 1}}};
  EXPECT_EQ(ReportText(report), "<script>&\n\nTitle\n      n    f1\nall  12  50.3\nno    0     -\n");
  EXPECT_EQ(ReportJson(report), R"({"t":{"all":{"n":12,"f1":50.260},"no":{"n":0,"f1":null}}})"
                                "\n");
  EXPECT_THAT(ReportHtml(report), testing::AllOf(testing::HasSubstr("<h1>&lt;script&gt;&amp;</h1>"),
                                                 testing::Not(testing::HasSubstr("<img"))));
}

}  // namespace
}  // namespace lookout
