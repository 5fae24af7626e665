#include "core/tracking/kind_belief.hpp"

#include <gtest/gtest.h>

namespace lookout {
namespace {

using namespace std::chrono_literals;

constexpr KindProbabilities kSurelyPerson{0.05F, 0.95F, 0, 0};

KindBelief BeliefAfter(int views, const KindProbabilities& kinds, double speed_mps, KindBelief belief = {}) {
  for (int view = 0; view < views; ++view) belief.Add(kinds, 100, speed_mps);
  return belief;
}

TEST(KindBelief, ASureAnswerOutlastsCoastingAndADoubtfulOneDoesNot) {
  EXPECT_EQ(Likeliest(BeliefAfter(10, kSurelyPerson, 0).After(2s)), Kind::kPedestrian);
  const KindBelief doubtful = BeliefAfter(10, {0.35F, 0.65F, 0, 0}, 0);
  EXPECT_EQ(Likeliest(doubtful.After(500ms)), Kind::kPedestrian);
  EXPECT_EQ(Likeliest(doubtful.After(2s)), Kind::kUnknown);
}

TEST(KindBelief, OnlyWhatHasTravelledKeepsItsKindWithoutAView) {
  EXPECT_EQ(Likeliest(BeliefAfter(10, kSurelyPerson, 0).After(10s)), Kind::kUnknown);
  EXPECT_EQ(Likeliest(BeliefAfter(10, kSurelyPerson, 1.4).After(10s)), Kind::kPedestrian);
}

TEST(KindBelief, SomeoneWhoStepsOutOfAHedgeIsSoonAPedestrian) {
  const KindBelief hedge = BeliefAfter(100, {1, 0, 0, 0}, 0);
  EXPECT_EQ(BeliefAfter(5, kSurelyPerson, 1.4, hedge).kind(), Kind::kPedestrian);
  EXPECT_EQ(BeliefAfter(5, kSurelyPerson, 0, hedge).kind(), Kind::kUnknown);
}

}  // namespace
}  // namespace lookout
