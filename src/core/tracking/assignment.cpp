#include "core/tracking/assignment.hpp"

#include <algorithm>
#include <functional>

namespace lookout {
namespace {

// A step tries to move one row to another column. The spare ones see any group of 64 rows through.
constexpr std::size_t kStepsPerRow = 4;
constexpr std::size_t kSpareSteps = 2048;

}  // namespace

Assignment::Assignment(std::size_t capacity) {
  rows_.reserve(capacity);
  columns_.reserve(capacity);
  frontier_.reserve(capacity * kMaxOffersPerRow);
  settled_.reserve(capacity);
}

void Assignment::Reset(std::size_t column_count) {
  rows_.clear();
  columns_.assign(column_count, {});
  search_ = 0;
}

void Assignment::Offer(std::size_t row, std::size_t column, float gain) {
  if (row >= rows_.size()) rows_.resize(row + 1);
  auto& offers = rows_[row].offers;
  const Pair offer{static_cast<std::uint32_t>(column), gain};
  if (offers.size() < kMaxOffersPerRow) {
    offers.push_back(offer);
  } else if (Pair& worst = *std::ranges::min_element(offers, {}, &Pair::gain); worst.gain < gain) {
    worst = offer;
  }
}

void Assignment::Solve() {
  steps_left_ = kSpareSteps + kStepsPerRow * rows_.size();
  for (std::uint32_t row = 0; row < rows_.size(); ++row) AddRow(row);
}

std::optional<std::size_t> Assignment::ColumnOf(std::size_t row) const {
  if (row >= rows_.size() || !rows_[row].taken) return std::nullopt;
  return rows_[row].taken->column;
}

// Dijkstra's search, which ends at a free column or with a row that gives up its own.
void Assignment::AddRow(std::uint32_t row) {
  ++search_;
  frontier_.clear();
  settled_.clear();
  float least_loss = 0;
  std::optional<std::uint32_t> last_column;
  Reach(row, 0);

  while (!frontier_.empty() && frontier_.front().first < least_loss) {
    std::ranges::pop_heap(frontier_, std::greater{});
    const std::uint32_t index = frontier_.back().second;
    frontier_.pop_back();
    Column& column = columns_[index];
    if (!column.row) {
      least_loss = column.loss;
      last_column = index;
      break;
    }
    if (column.settled || steps_left_ == 0) continue;
    --steps_left_;
    column.settled = true;
    settled_.push_back(index);

    const float loss_if_single = column.loss + rows_[*column.row].taken->gain - column.price;
    if (loss_if_single < least_loss) {
      least_loss = loss_if_single;
      last_column = index;
    }
    Reach(*column.row, loss_if_single);
  }

  for (const std::uint32_t index : settled_) columns_[index].price += least_loss - columns_[index].loss;
  if (last_column) Augment(*last_column);
}

void Assignment::Reach(std::uint32_t row, float loss) {
  for (const Pair& offer : rows_[row].offers) {
    Column& column = columns_[offer.column];
    const float total = loss - offer.gain + column.price;
    if (column.search == search_ && (column.settled || column.loss <= total)) continue;
    column = {column.row, column.price, search_, false, total, row, offer.gain};
    frontier_.emplace_back(total, offer.column);
    std::ranges::push_heap(frontier_, std::greater{});
  }
}

void Assignment::Augment(std::uint32_t column) {
  if (const auto evicted = columns_[column].row) rows_[*evicted].taken.reset();
  while (true) {
    Column& reached = columns_[column];
    reached.row = reached.from_row;
    const auto given_up = std::exchange(rows_[reached.from_row].taken, Pair{column, reached.gain});
    if (!given_up) return;
    column = given_up->column;
  }
}

}  // namespace lookout
