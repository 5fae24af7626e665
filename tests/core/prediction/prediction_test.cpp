#include <gmock/gmock.h>

#include <random>

#include "core/base/input_error.hpp"
#include "core/classification/model.hpp"
#include "core/learning/learned_state.hpp"
#include "core/learning/learner.hpp"
#include "lab/evaluation/heat_map.hpp"
#include "lab/evaluation/trajectories.hpp"
#include "support/property.hpp"
#include "support/real_data.hpp"
#include "support/scratch_folder.hpp"
#include "support/simulated_robot.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

TEST(Paths, MoversGetOneThatGrowsLessSureAndStillThingsNone) {
  SimulatedRobot robot({.objects = {{.shape = Shape::kPerson, .motion = {.x_m = 5, .y_m = -5, .vy_mps = 1.2}},
                                    {.shape = Shape::kPerson, .motion = {.x_m = -4}}}});
  robot.RunFor(3s);
  EXPECT_FALSE(TrackNear(robot.latest(), {-4, 0}).value().path);
  const PredictedPath path =
      TrackNear(robot.latest(), {5, -1.4}).value_or(TrackReport{}).path.value_or(PredictedPath{});
  for (int step = 0; step < kPathSteps; ++step) {
    const Eigen::Vector2f true_m(5, -1.4F + 1.2F * kPathStepS * static_cast<float>(step + 1));
    EXPECT_LT((path.places_m.col(step) - true_m).norm(), path.sigmas_m[step] + 0.1) << step;
    EXPECT_GT(path.sigmas_m[step], step > 0 ? path.sigmas_m[step - 1] : 0);
  }
}

TEST(Paths, DoNotDependOnTheFrame) {
  ExpectProperty([](unsigned seed) {
    std::mt19937 random(seed);
    std::normal_distribution<float> normal;
    const Eigen::Matrix2f turn = Eigen::Rotation2Df(3 * normal(random)).matrix();
    std::vector<Walker> crowd(4);
    std::vector<Walker> turned;
    for (Walker& walker : crowd) {
      walker.place_m = {normal(random), normal(random)};
      for (auto stride_m : walker.strides_m.colwise())
        stride_m << 0.4F + 0.1F * normal(random), 0.1F * normal(random);
      turned.push_back({turn * walker.place_m + Eigen::Vector2f(7, 3), turn * walker.strides_m});
    }
    const auto corrections_of = [](const std::vector<Walker>& all) {
      return Correct(BuiltInPathWeights(), PullsOn(all[0], all));
    };
    RC_ASSERT((corrections_of(crowd) - corrections_of(turned)).norm() < 1e-3F);
  });
}

// Twelve at a time walk arcs of this curvature, each for 12 s. The vehicle drives in a circle.
void WatchArcs(float curvature_per_m, Duration length, Learner& learner) {
  PathPredictor predictor;
  for (Instant now(1h); now < Instant(1h + length); now += 100ms) {
    const double seconds = Seconds(now.time_since_epoch());
    const PlanarPose pose = PlanarPose{{}, 0.1 * seconds} * PlanarPose{{5, 0}, 1};
    std::vector<TrackReport> tracks(12);
    for (std::size_t i = 0; i < tracks.size(); ++i) {
      const std::uint64_t lap = static_cast<std::uint64_t>(seconds + static_cast<double>(i)) / 12;
      const double radius_m =
          (i % 2 == 0 ? 1 : -1) / (curvature_per_m * (1 + 0.1 * static_cast<double>(lap % 5)));
      const PlanarPose walker = pose.Inverse() *
                                PlanarPose{{30.0 * static_cast<double>(i), 30.0 * static_cast<double>(lap)},
                                           1.2 * seconds / radius_m} *
                                PlanarPose{{0, -radius_m}, 0};
      tracks[i].id = 1 + i + 12 * lap;
      tracks[i].moving = true;
      tracks[i].box.centre_m = walker.position_m.cast<float>();
      tracks[i].velocity_mps =
          Eigen::Rotation2Df(static_cast<float>(walker.heading_rad)) * Eigen::Vector2f(1.2F, 0);
    }
    predictor.Predict(PathWeightsOf(learner.model().get()), now, pose, tracks);
    for (const Walk& walk : predictor.walks()) learner.Add(walk);
    learner.Advance(now);
  }
}

TEST(Paths, AreLearnedFromTheTracksOwnPastsAndKeptWithTheModel) {
  Learner learner({}, {});
  WatchArcs(0.15F, 3min, learner);
  ASSERT_GT(learner.progress().adoptions, 0);

  Walker turning;
  for (int i = 0; i < kPastStrides; ++i)
    turning.strides_m.col(i) =
        Eigen::Rotation2Df(0.085F * (static_cast<float>(i) + (i == kPastStrides - 1 ? -6 : -6.5F))) *
        Eigen::Vector2f(0.48F, 0);
  const PathWeights stored =
      PathWeightsOf(ParseLearnedState(SerialiseLearnedState(learner.learned_state())).model.get());
  EXPECT_EQ(stored, PathWeightsOf(learner.model().get()));
  EXPECT_NEAR(Correct(stored, PullsOn(turning, {}))(1, kPathSteps - 1), 2.7, 0.7);
  EXPECT_LT(Correct(BuiltInPathWeights(), PullsOn(turning, {}))(1, kPathSteps - 1), 1.5);
}

TEST(Paths, NothingIsAdoptedFromWalksThatNothingForetells) {
  Learner learner({}, {});
  std::mt19937 random(1);
  std::normal_distribution<float> normal;
  for (std::uint64_t i = 0; i < 2000; ++i) {
    Walker walker;
    for (auto stride_m : walker.strides_m.colwise())
      stride_m << 0.5F + 0.02F * normal(random), 0.02F * normal(random);
    const Pulls pulls = PullsOn(walker, {});
    const Eigen::Vector2f swerve_m(normal(random), normal(random));
    learner.Add(
        Walk{i / 4, pulls, Correct(BuiltInPathWeights(), pulls) + swerve_m * CorrectionShapes().row(1)});
    learner.Advance(Instant(1s * i));
  }
  EXPECT_EQ(learner.progress().adoptions, 0);
}

TEST(Footpaths, TellWhatOthersDidAtThatPlaceAndHeadingAlone) {
  Footpaths footpaths;
  const Eigen::Vector2d place_m(-70000.2, 3.4);
  const Eigen::Vector2f west_m(-0.5F, 0.01F);
  for (int i = 0; i < 300; ++i) footpaths.Add(place_m, west_m, {0, 1});
  EXPECT_NEAR(footpaths.At(place_m, {-0.5F, -0.01F}).swerve_m.y(), 0.95, 0.05);
  EXPECT_NEAR(footpaths.At(place_m, 0.6F * west_m).lag_m.x(), -0.19, 0.01);
  EXPECT_TRUE(footpaths.At(place_m, -west_m).swerve_m.isZero());
  EXPECT_TRUE(footpaths.At(-place_m, west_m).swerve_m.isZero());
  footpaths.Forget();
  EXPECT_TRUE(footpaths.At(place_m, west_m).swerve_m.isZero());
}

std::string Rows(int id, int first_frame, int count, int frames_per_step) {
  std::string rows;
  for (int i = 0; i < count; ++i)
    rows += std::to_string(first_frame + i * frames_per_step) + ".0\t" + std::to_string(id) + "\t" +
            std::to_string(0.5 * i) + "\t" + std::to_string(9 * id) + "\n";
  return rows;
}

TEST(TrajectoryFiles, WindowsFollowTheFilesOwnStepAndEndAtGaps) {
  const ScratchFolder folder;
  const std::vector<Walk> walks =
      ReadWalks(folder.Write("a.txt", Rows(1, 0, 22, 6) + Rows(2, 0, 19, 6) + Rows(2, 120, 19, 6)));
  EXPECT_EQ(walks.size(), 3);
  EXPECT_LT(MeanError(PathWeights::Zero(), walks), 1e-5);
}

TEST(TrajectoryFiles, APredictionKnowsNothingThatComesLater) {
  const ScratchFolder folder;
  const auto first_walk = [&](double later_swerve_m) {
    std::string rows;
    for (int i = 0; i < 60; ++i) {
      const int frame = i % 20;
      const int id = i / 20;
      const double y_m = frame > kPastStrides ? later_swerve_m * (frame - kPastStrides) : 0;
      rows += std::to_string(frame) + " " + std::to_string(id) + " " + std::to_string(0.5 * (frame + id)) +
              " " + std::to_string(y_m) + "\n";
    }
    return ReadWalks(folder.Write("a.txt", rows)).front();
  };
  EXPECT_EQ(first_walk(0).pulls.vectors, first_walk(0.3).pulls.vectors);
  EXPECT_NE(first_walk(0).truth_m, first_walk(0.3).truth_m);
}

TEST(TrajectoryFiles, EachMistakeIsNamed) {
  const ScratchFolder folder;
  for (const auto& mistake :
       std::vector<std::pair<std::string, std::string>>{{"", "20 steps"},
                                                        {Rows(1, 0, 19, 10), "20 steps"},
                                                        {"0 1 2\n", ":1"},
                                                        {"0 1 nan 2\n", "whole frame"},
                                                        {"0 1 2 3\n0 1 2 3\n", "already"}}) {
    EXPECT_THAT([&] { ReadWalks(folder.Write("a.txt", mistake.first)); },
                testing::ThrowsMessage<InputError>(HasSubstr(mistake.second)));
  }
}

using RealPaths = RealDataTest;

TEST_F(RealPaths, BeatConstantVelocityOnScenesThatWereNotTrainedOn) {
  const std::vector<Walk> zara1 = ReadWalks(Data("trajectories/crowds_zara01.txt"));
  EXPECT_EQ(zara1.size(), 2356);
  EXPECT_NEAR(MeanError(PathWeights::Zero(), zara1), 0.4272, 1e-4);  // As published.
  for (const std::vector<Walk>& walks : {zara1, ReadWalks(Data("trajectories/crowds_zara02.txt"))})
    EXPECT_LT(MeanError(BuiltInPathWeights(), walks), 0.95 * MeanError(PathWeights::Zero(), walks));
}

TEST(HeatMap, DividesPeoplesTimeByTheTimeThatACellWasSeen) {
  SimulatedRobot robot(
      {.objects = {
           {.shape = Shape::kPerson, .motion = {.x_m = 6.25, .y_m = 0.25, .heading_rad = 3}, .vanish_s = 2.5},
           Wall({-3, -2}, {-3, 2}),
           {.motion = {.y_m = 3}, .length_m = 2, .width_m = 0.5F, .height_m = 0.4F},
           Wall({-3, 9}, {3, 9})}});
  HeatMap map;
  robot.RunFor(5s, [&](const Snapshot& snapshot) { map.Add(snapshot); });
  const std::string csv = map.Csv();
  EXPECT_THAT(csv, testing::ContainsRegex(",6.25,0.25,2\\.[0-9]+,4\\.[0-9]+\n"));
  EXPECT_THAT(csv, HasSubstr(",-2.25,0.25,0.00,"));
  EXPECT_THAT(csv, testing::Not(HasSubstr(",-4.25,0.25,")));
  EXPECT_THAT(csv, HasSubstr(",0.25,5.25,0.00,4."));  // Behind the crate.
  EXPECT_THAT(map.Svg(std::nullopt), HasSubstr("hsl("));
}

}  // namespace
}  // namespace lookout
