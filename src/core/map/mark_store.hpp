#pragma once

#include <span>
#include <utility>
#include <vector>

#include "core/map/cell_grid.hpp"
#include "core/map/mark.hpp"

namespace lookout {

// A bounded number of marks, which can be found by their cells. None ever changes its cell or its address.
class MarkStore {
 public:
  static constexpr std::size_t kMostMarks = 65535;

  explicit MarkStore(CellGrid& cells) : cells_(cells) {
    marks_.reserve(kMostMarks);
    marks_.emplace_back();
  }

  // False if there is no room.
  bool Add(const Mark& mark) {
    if (first_free_ == 0 && marks_.size() == kMostMarks) return false;
    if (first_free_ == 0) {
      first_free_ = static_cast<std::uint16_t>(marks_.size());
      marks_.emplace_back();
    }
    const std::uint16_t id = std::exchange(first_free_, marks_[first_free_].next);
    marks_[id] = mark;
    marks_[id].is_used = true;
    marks_[id].next = std::exchange(cells_.At(mark.place_m).first_mark, id);
    return true;
  }

  void Remove(Mark& mark) {
    const auto id = static_cast<std::uint16_t>(&mark - marks_.data());
    std::uint16_t* link = &cells_.At(mark.place_m).first_mark;
    while (*link != id && *link != 0) link = &marks_[*link].next;
    if (*link == id) *link = mark.next;
    mark.is_used = false;
    mark.next = std::exchange(first_free_, id);
  }

  // `visit` may remove the mark that it is given.
  template <typename Visit>
  void ForEachIn(const MapCell& cell, Visit visit) {
    for (std::uint16_t id = cell.first_mark; id != 0;) visit(marks_[std::exchange(id, marks_[id].next)]);
  }

  template <typename Visit>
  void ForEachNear(const Eigen::Vector2f& place_m, float within_m, Visit visit) {
    cells_.ForEachIn(SquareAround(place_m, within_m), [&](const Eigen::Vector2i& index) {
      ForEachIn(cells_[index], [&](Mark& mark) {
        if ((mark.place_m - place_m).squaredNorm() <= within_m * within_m) visit(mark);
      });
    });
  }

  template <typename Holds>
  [[nodiscard]] bool AnyNear(const Eigen::Vector2f& place_m, float within_m, Holds holds) const {
    const Eigen::Vector2i from = cells_.IndexOf(place_m.array() - within_m);
    const Eigen::Vector2i to = cells_.IndexOf(place_m.array() + within_m);
    for (int y = from.y(); y <= to.y(); ++y) {
      for (int x = from.x(); x <= to.x(); ++x) {
        for (std::uint16_t id = cells_[{x, y}].first_mark; id != 0; id = marks_[id].next) {
          if ((marks_[id].place_m - place_m).squaredNorm() <= within_m * within_m && holds(marks_[id]))
            return true;
        }
      }
    }
    return false;
  }

  // With some that are not in use.
  [[nodiscard]] std::span<Mark> all() { return marks_; }
  [[nodiscard]] std::span<const Mark> all() const { return marks_; }

 private:
  CellGrid& cells_;
  std::vector<Mark> marks_;  // The first stands for none.
  std::uint16_t first_free_ = 0;
};

}  // namespace lookout
