#include <gmock/gmock.h>

#include "core/base/input_error.hpp"
#include "lab/trials/navigation_trials.hpp"
#include "pilot/navigation/orca.hpp"
#include "pilot/navigation/policy_training.hpp"
#include "pilot/navigation/sarl.hpp"
#include "support/property.hpp"

namespace lookout {
namespace {

// Compares each stretch of the gradient with central differences along it. Single weights would drown in
// rounding.
template <typename Network, typename Inputs>
void ExpectGradientMatchesDifferences(const Inputs& inputs) {
  constexpr Eigen::Index kStretch = 250;
  Network network;
  std::mt19937_64 random(1);
  WeightPlan plan = network.plan();
  for (float& spread : plan.spreads) spread = std::max(spread, 0.15F);
  const Weights weights = plan.Draw(random);
  const Eigen::RowVectorXf mix = Eigen::RowVectorXf::LinSpaced(std::ssize(inputs), 0.5F, 1.5F);
  network.Forward(weights, inputs);
  const Weights gradient = network.Gradient(weights, mix);
  for (Eigen::Index start = 0; start < weights.size(); start += kStretch) {
    const Eigen::Index size = std::min(kStretch, weights.size() - start);
    Weights step = Weights::Zero(weights.size());
    // The second part would show a gradient that is wrongly zero.
    step.segment(start, size) =
        1e-3F * (gradient.segment(start, size).normalized() + plan.Draw(random).head(size).normalized());
    const float difference =
        (network.Forward(weights + step, inputs) - network.Forward(weights - step, inputs)).dot(mix) / 2;
    EXPECT_NEAR(difference, gradient.dot(step), 0.03 * std::abs(difference) + 5e-6)
        << "from weight " << start;
  }
}

TEST(Gradients, OfTheValueNetworkMatchDifferences) {
  std::vector<CrowdView> views;
  for (const int people : {1, 3, 6}) {
    Crossing crossing({.people = people}, people);
    for (int step = 0; step < 6; ++step) crossing.Step({0.3F, 0.8F});
    views.emplace_back(crossing.situation());
  }
  ExpectGradientMatchesDifferences<ValueNetwork>(views);
}

std::vector<Tracklet> SomeTracklets() {
  Crossing crossing({}, 3);
  TrackletCutter cutter;
  std::vector<Tracklet> tracklets;
  for (; tracklets.empty(); crossing.Step({0, 0})) tracklets = cutter.Add(crossing.situation());
  return tracklets;
}

TEST(Gradients, OfTheSocialNetworkMatchDifferences) {
  ExpectGradientMatchesDifferences<SocialNetwork>(SomeTracklets());
}

TEST(SocialNetwork, SharingThePastChangesNothing) {
  std::vector<Tracklet> tracklets = SomeTracklets();
  for (Tracklet& tracklet : tracklets)
    tracklet.leftCols<kPastSteps>() = tracklets[0].leftCols<kPastSteps>().eval();
  SocialNetwork network;
  const Weights weights = BuiltInPolicy().social;
  const Eigen::RowVectorXf apart = network.Forward(weights, tracklets);
  EXPECT_TRUE(network.Forward(weights, tracklets, kPastSteps).isApprox(apart, 1e-3F));
}

TEST(CrowdView, MirrorIsTheViewOfTheMirroredSituation) {
  Crossing crossing({}, 5);
  for (int step = 0; step < 6; ++step) crossing.Step({0.3F, 0.8F});
  Situation mirrored = crossing.situation();
  mirrored.people.push_back(mirrored.robot);
  for (Disc& disc : mirrored.people) {
    disc.place_m.x() *= -1;
    disc.velocity_mps.x() *= -1;
  }
  mirrored.robot = mirrored.people.back();
  mirrored.people.pop_back();
  CrowdView view(crossing.situation());
  view.Mirror();
  EXPECT_TRUE(view.people.isApprox(CrowdView(mirrored).people, 1e-5F));
}

TEST(Orca, PeopleWhoSeeEachOtherNeverTouch) {
  ExpectProperty(
      [](unsigned seed) {
        Crossing crossing({.is_robot_visible = true}, seed);
        while (crossing.outcome() == Outcome::kUnderWay) {
          const Situation& now = crossing.situation();
          const Eigen::Vector2f velocity_mps = OrcaVelocity(now.robot, now.goal_m, now.people);
          RC_ASSERT(velocity_mps.norm() < 1.001F);
          crossing.Step(velocity_mps);
        }
        RC_ASSERT(crossing.outcome() != Outcome::kCollided);
      },
      30);
}

double Headline(const Report& report, const std::string& key) {
  return std::ranges::find(report.headlines, key, [](const auto& headline) { return headline.first; })
      ->second;
}

Report Crossings(const NavigationTrial& trial) {
  return EvaluateCrossings(trial, BuiltInPolicy(), [](double) {});
}

TEST(Crossing, OrcaDoesAsPublished) {
  const Report report = Crossings({.crossing = {}, .methods = {Steering::kOrca}});
  EXPECT_NEAR(Headline(report, "success_rate"), 0.43, 0.05);
  EXPECT_NEAR(Headline(report, "mean_time_s"), 10.86, 0.3);
}

TEST(Crossing, BuiltInPolicyGetsThroughAnyCrowd) {
  const Report usual = Crossings({.crossing = {}, .cases = 8});
  EXPECT_EQ(Headline(usual, "success_rate"), 1);
  EXPECT_LT(Headline(usual, "mean_time_s"), 11);
  EXPECT_EQ(Headline(Crossings({.crossing = {.people = 0}, .cases = 1}), "mean_time_s"), 7.75);
}

TEST(Sarl, TakesNoActionThatIsForeseenToCollideWhileAnotherIsNot) {
  Sarl sarl(BuiltInPolicy().value);
  ExpectProperty(
      [&](unsigned seed) {
        std::mt19937 random(seed);
        std::normal_distribution<float> normal;
        Situation situation{.robot = {}, .goal_m = {5, 0}};
        for (int i = seed % 10 == 0 ? 100 : 3; i > 0; --i) {
          const Eigen::Vector2f way(normal(random), normal(random));
          situation.people.push_back(
              {way + 0.7F * way.normalized(), {0.5F * normal(random), 0.5F * normal(random)}});
        }
        const bool can_keep_clear = std::ranges::any_of(
            ActionsIn(situation),
            [&](const Eigen::Vector2f& action) { return situation.LeastGap(action) > 0; });
        RC_ASSERT(!can_keep_clear || situation.LeastGap(sarl.Decide(situation).velocity_mps) > 0);
      },
      40);
}

TEST(SocialModule, RecoversWhenTheCrowdChangesItsWays) {
  const ScoreTable table = EvaluateAdaptation(BuiltInPolicy(), 1, 4);
  EXPECT_GT(table.rows.front().values[1], 0.9);
  EXPECT_GT(table.rows.back().values[0], std::max(table.rows.front().values[0] + 0.05, 0.8));
}

TEST(Policy, TrainingIsRepeatableAndItsFileOpens) {
  const auto train = [] { return SerialisePolicy(TrainPolicy({.episodes = 4}, [](double) {})); };
  const std::vector<std::byte> bytes = train();
  EXPECT_EQ(bytes, train());
  EXPECT_EQ(SerialisePolicy(ParsePolicy(bytes)), bytes);
}

TEST(Policy, AnyDamageIsRefused) {
  const std::vector<std::byte> sound = SerialisePolicy(BuiltInPolicy());
  ExpectProperty(
      [&](unsigned place, bool is_cut) {
        std::vector<std::byte> bytes = sound;
        bytes[place % bytes.size()] ^= std::byte{4};
        if (is_cut) bytes.resize(place % bytes.size());
        RC_ASSERT_THROWS_AS(ParsePolicy(bytes), InputError);
      },
      30);
}

TEST(ClosedLoop, ArrivesWithoutDrivingIntoAnythingAndStopsWhenTheLidarIsCut) {
  const Report report = EvaluateClosedLoop({.crossing = {}, .cases = 1}, BuiltInPolicy(), {}, [](double) {});
  EXPECT_EQ(Headline(report, "success_rate"), 1);
  EXPECT_EQ(Headline(report, "collision_rate"), 0);
  EXPECT_THAT(report.tables[0].rows[0].values[5], testing::AllOf(testing::Gt(0), testing::Lt(300)));
}

}  // namespace
}  // namespace lookout
