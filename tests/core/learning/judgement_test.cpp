#include <gtest/gtest.h>

#include "core/classification/model.hpp"
#include "core/learning/convergence.hpp"
#include "core/learning/gate_controller.hpp"
#include "core/learning/guard.hpp"
#include "lab/training/offline_learner.hpp"

namespace lookout {
namespace {

constexpr Forest::Votes kSaysUnknown{255, 0, 0, 0};
constexpr Forest::Votes kSaysPedestrian{0, 255, 0, 0};

// Says one thing if a feature is above a half, and another if not.
Forest Stump(std::uint16_t feature, const Forest::Votes& below, const Forest::Votes& above) {
  Forest forest(1);
  const std::uint32_t child = forest.MakeBranch(0, {.first = feature, .threshold = 0.5F});
  forest.MakeLeaf(child, below);
  forest.MakeLeaf(child + 1, above);
  return forest;
}

// Feature 0 makes the base say pedestrian, 1 the expert, and 2 makes a thing familiar to the expert.
Pool BasePool() { return {.base = std::make_shared<Model>(Stump(0, kSaysUnknown, kSaysPedestrian))}; }
Expert StumpExpert() {
  return {.site = 1,
          .model = std::make_shared<Model>(Stump(1, kSaysUnknown, kSaysPedestrian)),
          .familiarity = std::make_shared<Forest>(Stump(2, kSaysUnknown, kSaysPedestrian)),
          .least_familiarity = 0.5F};
}

std::vector<Sample> Copies(std::initializer_list<Sample> samples) {
  std::vector<Sample> copies;
  for (int i = 0; i < 40; ++i) copies.insert(copies.end(), samples);
  return copies;
}

TEST(Pool, AnExpertOutvotesTheBaseOnlyOnWhatIsFamiliarToIt) {
  Pool pool = BasePool();
  pool.experts = {StumpExpert()};
  EXPECT_EQ(Likeliest(pool.Predict({0, 1, 1})), Kind::kPedestrian);
  EXPECT_EQ(Likeliest(pool.Predict({1, 0, 1})), Kind::kUnknown);
  EXPECT_EQ(pool.Predict({1, 0, 0}), pool.BaseAnswer({1, 0, 0}));
  const auto reread = ParseModel(SerialiseModel(Model(pool)));
  EXPECT_EQ(reread->Predict({0, 1, 1}), pool.Predict({0, 1, 1}));
  EXPECT_EQ(reread->Predict({1, 0, 0}), pool.Predict({1, 0, 0}));
}

TEST(Guard, AdmitsAnExpertOnlyIfItHelpsHereAndHarmsNowhere) {
  const Sample clutter{{0, 0, 0}, Kind::kUnknown};
  const Sample mended{{0, 1, 1}, Kind::kPedestrian};
  const Sample broken{{1, 0, 1}, Kind::kPedestrian};
  const Sample foreign{{1, 0, 0}, Kind::kPedestrian};
  const auto admits = [&](const Sample& examined, const Sample& here, const Sample& elsewhere) {
    const std::vector<Sample> exam = Copies({clutter, examined});
    const std::vector<std::vector<Sample>> other_sites{Copies({elsewhere})};
    return Guard(BasePool(), exam)
        .Admit(BasePool(), StumpExpert(), Copies({clutter, here}), other_sites)
        .has_value();
  };
  EXPECT_TRUE(admits(foreign, mended, foreign));
  EXPECT_FALSE(admits(broken, mended, foreign));
  EXPECT_FALSE(admits(foreign, broken, foreign));
  EXPECT_FALSE(admits(foreign, foreign, foreign));
  EXPECT_FALSE(admits(foreign, mended, broken));
}

TEST(GateController, UpdatesTheLearnerAtHomeAndNeverOneThatIsMerelyIdle) {
  const Standing idle_stranger{
      .confidence = 0.55F, .agreement = 0.3F, .familiarity = 0.9F, .activity = 0.01F};
  const Standing proficient{.confidence = 0.97F, .agreement = 0.95F, .familiarity = 0.8F, .activity = 0.9F};
  const Standing unsure{.confidence = 0.7F, .agreement = 0.9F, .familiarity = 0.6F, .activity = 0.5F};
  EXPECT_EQ(LearnerAtHome(std::array{idle_stranger}), std::nullopt);
  EXPECT_EQ(LearnerAtHome(std::array{idle_stranger, unsure, proficient}), 2);
  EXPECT_FALSE(NeedsUpdate(proficient));
  EXPECT_TRUE(NeedsUpdate(unsure));
  EXPECT_EQ(LearnerToDrop(std::array{proficient, idle_stranger}), 1);
  EXPECT_EQ(LearnerToDrop(std::array{proficient}), std::nullopt);
}

TEST(Convergence, RestsAfterCalmRoundsAndWakesWhenEitherSignRises) {
  for (const auto add : {&Convergence::AddAgreement, &Convergence::AddStrangeness}) {
    Convergence convergence;
    for (int round = 0; round < 40; ++round) convergence.AddRound(0.1, 0.95, false);
    EXPECT_FALSE(convergence.is_resting());
    for (int round = 0; round < 40; ++round) convergence.AddRound(0.01, 0.95, false);
    for (int round = 0; round < 1000; ++round) (convergence.*add)(round % 2 == 0 ? 0.48 : 0.52);
    EXPECT_TRUE(convergence.is_resting());
    for (int round = 0; round < 3; ++round) (convergence.*add)(add == &Convergence::AddAgreement ? 0.2 : 0.8);
    EXPECT_FALSE(convergence.is_resting());
  }
}

TEST(Corrections, ErrorsDieOutExactlyIfThePrecisionsSumToMoreThanOne) {
  const Corrections good{.false_positives = 100,
                         .false_negatives = 100,
                         .by_p = 50,
                         .rightly_by_p = 40,
                         .by_n = 50,
                         .rightly_by_n = 40};
  EXPECT_NEAR(good.Eigenvalues()[0], 0.7, 1e-9);
  EXPECT_NEAR(good.Eigenvalues()[1], 0.5, 1e-9);
  const Corrections poor{.false_positives = 100,
                         .false_negatives = 100,
                         .by_p = 50,
                         .rightly_by_p = 20,
                         .by_n = 50,
                         .rightly_by_n = 20};
  EXPECT_NEAR(poor.Eigenvalues()[0], 1.1, 1e-9);
}

}  // namespace
}  // namespace lookout
