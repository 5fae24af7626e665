#include "core/map/echo_habit.hpp"

#include <gtest/gtest.h>

#include <random>

namespace lookout {
namespace {

// Returns how many slices were taken for dark.
int Feed(EchoHabit& habit, int slices, const auto& is_silent) {
  int dark = 0;
  for (int i = 0, run = 0; i < slices; ++i) {
    run = is_silent(i) ? run + 1 : 0;
    if (run == 0 || habit.Explains(run)) {
      habit.Add(run > 0);
    } else if (habit.answers()) {
      ++dark;
    }
  }
  return dark;
}

TEST(EchoHabit, AGlossyFloorThatIsSilentByChanceIsNeverDark) {
  for (const double silent_share : {0.005, 0.03, 0.08, 0.3, 0.7, 1.0}) {
    std::mt19937 random(1);
    std::bernoulli_distribution is_silent(silent_share);
    EchoHabit habit;
    EXPECT_EQ(Feed(habit, 100'000, [&](int) { return is_silent(random); }), 0) << silent_share;
  }
}

TEST(EchoHabit, DirtOnTheWindowNeverBecomesTheHabit) {
  constexpr int kTurn = 256;
  constexpr int kCovered = 60;
  const auto is_covered = [](int slice) { return slice % kTurn < kCovered; };
  EchoHabit habit;
  Feed(habit, 1000 * kTurn, is_covered);
  EXPECT_GE(Feed(habit, kTurn, is_covered), kCovered - 5);
}

}  // namespace
}  // namespace lookout
