#include "core/tracking/assignment.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

#include "support/property.hpp"

namespace lookout {
namespace {

using Gains = std::vector<std::vector<int>>;  // By row and column; a pair is on offer if it gains.

int BestGainByBruteForce(const Gains& gains, std::size_t row = 0, unsigned taken = 0) {
  if (row == gains.size()) return 0;
  int best = BestGainByBruteForce(gains, row + 1, taken);
  for (std::size_t column = 0; column < gains[row].size(); ++column) {
    if ((taken >> column & 1) != 0 || gains[row][column] <= 0) continue;
    best = std::max(best, gains[row][column] + BestGainByBruteForce(gains, row + 1, taken | 1U << column));
  }
  return best;
}

// Also checks that rows and columns agree on who is paired with whom.
int SolvedGain(const Gains& gains) {
  Assignment assignment(std::max(gains.size(), gains.front().size()));
  assignment.Reset(gains.front().size());
  for (std::size_t row = 0; row < gains.size(); ++row) {
    for (std::size_t column = 0; column < gains[row].size(); ++column) {
      if (gains[row][column] > 0) assignment.Offer(row, column, gains[row][column]);
    }
  }
  assignment.Solve();
  int total = 0;
  for (std::size_t row = 0; row < gains.size(); ++row) {
    if (const auto column = assignment.ColumnOf(row)) {
      EXPECT_EQ(assignment.RowOf(*column), row);
      total += gains[row][*column];
    }
  }
  return total;
}

TEST(Assignment, GivesUpTheBestPairForTwoGoodOnes) { EXPECT_EQ(SolvedGain({{10, 8}, {9, 0}}), 17); }

TEST(Assignment, LeavesARowSingleIfThatGainsMore) { EXPECT_EQ(SolvedGain({{1, 0}, {10, 1}}), 10); }

TEST(Assignment, KeepsTheBestOfTooManyOffers) {
  EXPECT_EQ(SolvedGain({{1, 2, 3, 4, 5, 6, 7, 8, 9, 30, 10}}), 30);
}

TEST(Assignment, GainsAsMuchAsBruteForce) {
  ExpectProperty(
      [] {
        const auto between = [](int low, int high) {
          return *rc::gen::resize(100, rc::gen::inRange(low, high));
        };
        const int rows = between(1, 7);
        Gains gains(rows, std::vector<int>(between(1, 7)));
        for (auto& row : gains) std::ranges::generate(row, [&] { return between(-10, 20); });
        RC_ASSERT(SolvedGain(gains) == BestGainByBruteForce(gains));
      },
      500);
}

TEST(Assignment, StaysOneToOneWhenATangleUsesUpItsBudget) {
  constexpr std::size_t kSide = 600;
  std::mt19937 random(1);
  Gains gains(kSide, std::vector<int>(kSide));
  for (auto& row : gains) {
    for (int offer = 0; offer < 8; ++offer) {
      const std::size_t column = random() % kSide;
      row[column] = 1000 + column / 10;  // All want the same ones.
    }
  }
  EXPECT_GT(SolvedGain(gains), 1000 * kSide * 85 / 100);
}

}  // namespace
}  // namespace lookout
