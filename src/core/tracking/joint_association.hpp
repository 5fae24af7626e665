#pragma once

#include <boost/container/static_vector.hpp>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/tracking/assignment.hpp"

namespace lookout {

// The probability of each pair of a row and a column, over all ways to pair them one to one, as JPDA needs
// it. A way weighs the product of its pairs' odds.
//
// Each gating group is solved alone. A small one is summed exactly; a larger one is approximated by a fixed
// number of rounds of belief propagation (Williams and Lau, 2014). So the time is linear in the rows.
class JointAssociation {
 public:
  static constexpr std::size_t kMostExactRows = 8;
  static constexpr std::size_t kMostExactColumns = 6;

  struct Pair {
    std::uint32_t column = 0;
    double odds = 0;  // Against both staying single.
    double probability = 0;
  };

  // Room for this many rows, and as many columns.
  explicit JointAssociation(std::size_t capacity);

  void Reset(std::size_t row_count, std::size_t column_count);

  // A row keeps its best offers.
  void Offer(std::size_t row, std::size_t column, double odds);

  void Solve();

  [[nodiscard]] std::span<const Pair> PairsOf(std::size_t row) const {
    return {rows_[row].data(), rows_[row].size()};
  }

 private:
  using Row = boost::container::static_vector<Pair, Assignment::kMaxOffersPerRow>;
  struct Column {
    std::uint32_t parent = 0;  // Towards the column that stands for its group.
    std::uint32_t bit = 0;     // Its own within the group, while that is summed.
    double demand = 0;
  };
  struct Member {
    std::uint32_t group = 0;
    std::uint32_t row = 0;

    auto operator<=>(const Member&) const = default;
  };

  std::uint32_t GroupOf(std::uint32_t column);
  bool SumExactly(std::span<const Member> group);
  void PropagateBeliefs(std::span<const Member> group);

  std::vector<Row> rows_;
  std::vector<Column> columns_;
  std::vector<Member> members_;
};

}  // namespace lookout
