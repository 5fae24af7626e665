#include "core/tracking/joint_association.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <vector>

namespace lookout {
namespace {

using OddsTable = std::vector<std::vector<double>>;  // By row and column; zero is not on offer.

double WeightOfAllWays(const OddsTable& odds, std::size_t without_row, unsigned taken, std::size_t row = 0) {
  if (row == odds.size()) return 1;
  double weight = WeightOfAllWays(odds, without_row, taken, row + 1);
  for (std::size_t column = 0; row != without_row && column < odds[row].size(); ++column) {
    if ((taken >> column & 1) != 0 || odds[row][column] == 0) continue;
    weight += odds[row][column] * WeightOfAllWays(odds, without_row, taken | 1U << column, row + 1);
  }
  return weight;
}

JointAssociation SolveJointly(const OddsTable& odds) {
  JointAssociation joint(odds.size() + odds.front().size());
  joint.Reset(odds.size(), odds.front().size());
  for (std::size_t row = 0; row < odds.size(); ++row) {
    for (std::size_t column = 0; column < odds[row].size(); ++column) {
      if (odds[row][column] > 0) joint.Offer(row, column, odds[row][column]);
    }
  }
  joint.Solve();
  return joint;
}

void ExpectAsByEnumeration(const OddsTable& odds, double tolerance) {
  const JointAssociation joint = SolveJointly(odds);
  const double total = WeightOfAllWays(odds, odds.size(), 0);
  for (std::size_t row = 0; row < odds.size(); ++row) {
    for (const auto& [column, pair_odds, probability] : joint.PairsOf(row)) {
      ASSERT_NEAR(probability, pair_odds * WeightOfAllWays(odds, row, 1U << column) / total, tolerance);
    }
  }
}

OddsTable RandomOdds(std::mt19937& random, std::size_t rows, std::size_t columns, double highest_log_odds) {
  OddsTable odds(rows, std::vector<double>(columns));
  for (auto& row : odds) {
    for (double& value : row) {
      if (random() % 5 < 2) value = std::exp(std::uniform_real_distribution(0.0, highest_log_odds)(random));
    }
  }
  return odds;
}

// The ways weigh 1 (no pair), 4, 1, 2 and 4 * 2.
TEST(JointAssociation, MatchesACaseWorkedOutByHand) {
  const JointAssociation joint = SolveJointly({{4, 1}, {0, 2}});
  EXPECT_DOUBLE_EQ(joint.PairsOf(0)[0].probability, 12.0 / 16);
  EXPECT_DOUBLE_EQ(joint.PairsOf(0)[1].probability, 1.0 / 16);
  EXPECT_DOUBLE_EQ(joint.PairsOf(1)[0].probability, 10.0 / 16);
}

TEST(JointAssociation, SmallGroupsAreExact) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const std::size_t rows = 1 + random() % JointAssociation::kMostExactRows;
    const std::size_t columns = 1 + random() % JointAssociation::kMostExactColumns;
    ExpectAsByEnumeration(RandomOdds(random, rows, columns, 10), 1e-9);
  }
}

TEST(JointAssociation, ManySmallGroupsAreExactToo) {
  OddsTable odds(10, std::vector<double>(10));
  for (std::size_t row = 0; row < 10; ++row) {
    odds[row][row] = 50;
    odds[row][(row + 5) % 10] = 10 + row;
  }
  ExpectAsByEnumeration(odds, 1e-9);
}

TEST(JointAssociation, LargeGroupsAreClose) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    ExpectAsByEnumeration(RandomOdds(random, 9, 7, 4), 0.1);
  }
}

TEST(JointAssociation, ATangleOfThousandsGivesProbabilities) {
  constexpr std::size_t kCount = 2000;
  JointAssociation joint(kCount);
  joint.Reset(kCount, kCount);
  for (std::size_t row = 0; row < kCount; ++row) {
    for (std::size_t step = 0; step < 12; ++step) joint.Offer(row, (row + step) % kCount, 1 + step * step);
  }
  joint.Solve();
  for (std::size_t row = 0; row < kCount; ++row) {
    double total = 0;
    for (const auto& pair : joint.PairsOf(row)) total += pair.probability;
    ASSERT_GT(total, 0.5);
    ASSERT_LE(total, 1);
  }
}

}  // namespace
}  // namespace lookout
