#include "core/learning/learner.hpp"

#include <gtest/gtest.h>

#include "core/base/input_error.hpp"
#include "core/classification/model.hpp"
#include "core/learning/reference_set.hpp"
#include "lab/training/offline_learner.hpp"
#include "lab/training/site_scene.hpp"
#include "support/property.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

double ReferenceF1(const Model& model) {
  Confusion confusion;
  for (const Sample& sample : BuiltInReferenceSet().exam)
    confusion.Add(sample.kind, Likeliest(model.Predict(sample.features)));
  return confusion.MacroF1();
}

// Riders who wait, and crates of a person's size.
SiteExperience Newcomers() {
  Scene scene;
  for (int i = 0; i < 24; ++i) {
    const double bearing_rad = 0.26 * i;
    const double range_m = 4 + i % 5;
    const Motion place{.x_m = range_m * std::cos(bearing_rad),
                       .y_m = range_m * std::sin(bearing_rad),
                       .heading_rad = bearing_rad + 0.3};
    scene.objects.push_back(
        i % 2 == 0 ? SceneObject{.shape = Shape::kCyclist, .motion = place}
                   : SceneObject{.motion = place, .length_m = 0.5F, .width_m = 0.5F, .height_m = 1.5F});
  }
  PerceptionOptions fixed;
  fixed.motion_source = MotionSource::kFixed;
  return LiveThrough(scene, 2s, fixed);
}

// One test, since living through the site takes most of the time.
TEST(Learner, GetsBetterAtASimulatedSiteAndNoWorseAnywhereElse) {
  const SiteExperience school = LiveThrough(SiteScene(SiteStyle::kHall, 2), 45s, {});
  const SiteExperience exam = LiveThrough(SiteScene(SiteStyle::kHall, 3), 8s, {});
  const auto taught = [&](Method method, const LearnedState& start, const SiteExperience& site) {
    OfflineLearner learner(method, start);
    learner.Visit(site);
    return learner.learner().learned_state();
  };
  const auto recall = [&](const Model& model) { return ScoreOn(model, exam).Recall(Kind::kPedestrian); };

  const LearnedState learned = taught(Method::kForest, {}, school);
  ASSERT_TRUE(learned.model);
  EXPECT_GT(recall(*learned.model), recall(*BuiltInModel()) + 0.1);
  EXPECT_LT(ErrorRate(ScoreOn(*learned.model, exam)), ErrorRate(ScoreOn(*BuiltInModel(), exam)));
  EXPECT_GE(ReferenceF1(*learned.model), ReferenceF1(*BuiltInModel()));

  const SiteExperience newcomers = Newcomers();
  const Confusion before = ScoreOn(*BuiltInModel(), newcomers);
  const Confusion after = ScoreOn(*learned.model, newcomers);
  ASSERT_GT(before.Recall(Kind::kCyclist), 0.2);
  EXPECT_GE(after.Recall(Kind::kCyclist), before.Recall(Kind::kCyclist));
  EXPECT_GT(after.Recall(Kind::kUnknown), before.Recall(Kind::kUnknown) - 0.1);

  const std::vector<std::byte> stored = SerialiseLearnedState(learned);
  EXPECT_TRUE(stored == SerialiseLearnedState(taught(Method::kForest, {}, school)));
  EXPECT_TRUE(stored == SerialiseLearnedState(ParseLearnedState(stored)));
  EXPECT_EQ(Learner({}, ParseLearnedState(stored)).progress().sites, 1);

  for (const Method method : {Method::kForest, Method::kSvm}) {
    EXPECT_GT(ScoreOn(*taught(method, {BlankModel()}, school).model, exam).F1(Kind::kPedestrian), 0.6);
  }

  SiteExperience one_class = school;
  std::erase_if(one_class.observations,
                [](const TrueObservation& each) { return each.observation.speed_mps == 0; });
  EXPECT_FALSE(taught(Method::kForest, {}, one_class).model);
  EXPECT_FALSE(taught(Method::kForest, {}, {}).model);

  SiteExperience still = school;
  std::erase_if(still.observations,
                [](const TrueObservation& each) { return each.observation.has_travelled; });
  OfflineLearner deceived(Method::kForest, {});
  deceived.Hire(1);
  deceived.Visit(still);
  EXPECT_FALSE(deceived.learner().progress().trusts_teacher);
  EXPECT_EQ(deceived.learner().model(), BuiltInModel());
}

TEST(Learner, IsGivenNothingThroughSmokeOrWithDoubtfulMotion) {
  const SceneObject walker{.shape = Shape::kPerson, .motion = {.x_m = -5, .vy_mps = 1}};
  PerceptionOptions fixed;
  fixed.motion_source = MotionSource::kFixed;
  EXPECT_FALSE(LiveThrough({.objects = {walker}}, 1500ms, fixed).observations.empty());
  EXPECT_TRUE(LiveThrough({.objects = {walker}}, 1500ms, {}).observations.empty());
  EXPECT_TRUE(LiveThrough({.objects = {walker}, .air = {.plumes = {{.x_m = 5}}}}, 1500ms, fixed)
                  .observations.empty());
}

TEST(LearnedState, AnyDamageIsRefused) {
  const std::vector<std::byte> stored =
      SerialiseLearnedState({BlankModel(), {{.site = 1, .learned = {Sample{}}}}});
  EXPECT_EQ(ParseLearnedState(stored).sites.at(0).learned.size(), 1);
  ExpectProperty([&] {
    std::vector<std::byte> damaged = stored;
    const auto at = *rc::gen::inRange<std::size_t>(0, stored.size());
    if (*rc::gen::arbitrary<bool>()) {
      damaged.resize(at);
    } else {
      damaged[at] ^= static_cast<std::byte>(*rc::gen::inRange(1, 256));
    }
    RC_ASSERT_THROWS_AS(ParseLearnedState(damaged), InputError);
  });
}

}  // namespace
}  // namespace lookout
