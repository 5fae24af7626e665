#include "core/tracking/joint_association.hpp"

#include <algorithm>
#include <array>

namespace lookout {
namespace {

constexpr int kBeliefRounds = 12;

}  // namespace

JointAssociation::JointAssociation(std::size_t capacity) {
  rows_.reserve(capacity);
  columns_.reserve(capacity);
  members_.reserve(capacity);
}

void JointAssociation::Reset(std::size_t row_count, std::size_t column_count) {
  rows_.resize(row_count);
  for (Row& row : rows_) row.clear();
  columns_.clear();
  for (std::uint32_t column = 0; column < column_count; ++column) columns_.push_back({.parent = column});
}

void JointAssociation::Offer(std::size_t row, std::size_t column, double odds) {
  const Pair pair{static_cast<std::uint32_t>(column), odds};
  Row& pairs = rows_[row];
  if (pairs.size() < pairs.capacity()) {
    pairs.push_back(pair);
  } else if (Pair& worst = *std::ranges::min_element(pairs, {}, &Pair::odds); worst.odds < odds) {
    worst = pair;
  }
}

void JointAssociation::Solve() {
  for (const Row& row : rows_) {
    for (const Pair& pair : row) columns_[GroupOf(pair.column)].parent = GroupOf(row.front().column);
  }
  members_.clear();
  for (std::uint32_t row = 0; row < rows_.size(); ++row) {
    if (!rows_[row].empty()) members_.push_back({GroupOf(rows_[row].front().column), row});
  }
  std::ranges::sort(members_);

  for (auto first = members_.begin(); first != members_.end();) {
    const auto last = std::find_if(first, members_.end(),
                                   [&](const Member& member) { return member.group != first->group; });
    if (!SumExactly({first, last})) PropagateBeliefs({first, last});
    first = last;
  }
}

std::uint32_t JointAssociation::GroupOf(std::uint32_t column) {
  while (columns_[column].parent != column) {
    column = columns_[column].parent = columns_[columns_[column].parent].parent;
  }
  return column;
}

// Forwards and backwards through the rows, over the sets of columns that are taken.
bool JointAssociation::SumExactly(std::span<const Member> group) {
  if (group.size() > kMostExactRows) return false;
  constexpr std::uint32_t kMostSets = 1U << kMostExactColumns;
  std::uint32_t set_count = 1;
  for (const Member& member : group) {
    for (const Pair& pair : rows_[member.row]) {
      if (columns_[pair.column].bit != 0) continue;
      if (set_count == kMostSets) return false;
      columns_[pair.column].bit = set_count;
      set_count *= 2;
    }
  }
  const auto for_each_way = [&](std::size_t index, auto visit) {
    for (Pair& pair : rows_[group[index].row]) {
      const std::uint32_t bit = columns_[pair.column].bit;
      for (std::uint32_t set = 0; set < set_count; ++set) {
        if ((set & bit) == 0) visit(pair, set, set | bit);
      }
    }
  };

  // The weight of all that the rows from this one on can do, once a set is taken.
  std::array<std::array<double, kMostSets>, kMostExactRows + 1> onward;
  std::fill_n(onward[group.size()].begin(), set_count, 1);
  for (std::size_t i = group.size(); i-- > 0;) {
    std::copy_n(onward[i + 1].begin(), set_count, onward[i].begin());
    for_each_way(i, [&](const Pair& pair, std::uint32_t from, std::uint32_t to) {
      onward[i][from] += pair.odds * onward[i + 1][to];
    });
  }

  // The weight with which the rows so far take just that set, as a share of the whole.
  std::array<double, kMostSets> so_far{1 / onward[0][0]};
  for (std::size_t i = 0; i < group.size(); ++i) {
    const std::array<double, kMostSets> before = so_far;
    for_each_way(i, [&](Pair& pair, std::uint32_t from, std::uint32_t to) {
      so_far[to] += before[from] * pair.odds;
      pair.probability += before[from] * pair.odds * onward[i + 1][to];
    });
  }
  return true;
}

// Between rounds, `probability` holds how strongly the row asks for the column.
void JointAssociation::PropagateBeliefs(std::span<const Member> group) {
  for (int round = 0; round <= kBeliefRounds; ++round) {
    for (const Member& member : group) {
      Row& row = rows_[member.row];
      std::array<double, Row::static_capacity> odds{};  // Less what the other rows ask.
      double total = 1;
      for (std::size_t i = 0; i < row.size(); ++i) {
        odds[i] = row[i].odds / (1 + std::max(0.0, columns_[row[i].column].demand - row[i].probability));
        total += odds[i];
      }
      for (std::size_t i = 0; i < row.size(); ++i) {
        if (round == kBeliefRounds) {
          row[i].probability = odds[i] / total;
        } else {
          const double request = row[i].odds / (total - odds[i]);
          columns_[row[i].column].demand += request - row[i].probability;
          row[i].probability = request;
        }
      }
    }
  }
}

}  // namespace lookout
