#pragma once

#include <boost/container/static_vector.hpp>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace lookout {

// Pairs rows with columns, one to one, for the greatest total gain; any may stay single.
//
// Each row is added by the shortest augmenting path over the pairs on offer, so a search never leaves its
// own gating group. The searches share a budget in proportion to the rows. Should a tangle use it up, the
// remaining rows take their best free column.
class Assignment {
 public:
  static constexpr std::size_t kMaxOffersPerRow = 8;

  // Room for this many rows, and as many columns.
  explicit Assignment(std::size_t capacity);

  void Reset(std::size_t column_count);

  // A row keeps its best offers.
  void Offer(std::size_t row, std::size_t column, float gain);

  void Solve();

  [[nodiscard]] std::optional<std::size_t> RowOf(std::size_t column) const { return columns_[column].row; }
  [[nodiscard]] std::optional<std::size_t> ColumnOf(std::size_t row) const;

 private:
  struct Pair {
    std::uint32_t column = 0;
    float gain = 0;
  };
  struct Row {
    std::optional<Pair> taken;
    boost::container::static_vector<Pair, kMaxOffersPerRow> offers;
  };
  struct Column {
    std::optional<std::uint32_t> row;
    float price = 0;

    // Of the latest search to reach it: the least loss at which it does, and by which row's offer.
    std::uint32_t search = 0;
    bool settled = false;
    float loss = 0;
    std::uint32_t from_row = 0;
    float gain = 0;
  };

  void AddRow(std::uint32_t row);
  void Reach(std::uint32_t row, float loss);
  void Augment(std::uint32_t column);

  std::vector<Row> rows_;
  std::vector<Column> columns_;
  std::vector<std::pair<float, std::uint32_t>> frontier_;  // A heap of losses and columns.
  std::vector<std::uint32_t> settled_;
  std::uint32_t search_ = 0;
  std::size_t steps_left_ = 0;
};

}  // namespace lookout
