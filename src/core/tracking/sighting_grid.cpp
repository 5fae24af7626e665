#include "core/tracking/sighting_grid.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lookout {
namespace {

// The grid repeats itself over the plane.
constexpr double kGridCellM = 4;
constexpr std::int64_t kGridSide = 32;

// Of an area larger than any vehicle, only the middle is entered or searched.
constexpr double kLongestGridReachM = 10;
constexpr std::size_t kMostCellsPerArea = 36;

template <typename Visit>
void VisitGridCells(const Eigen::AlignedBox2d& area_m, Visit visit) {
  const Eigen::Array2d reach_m = (area_m.sizes() / 2).array().min(kLongestGridReachM);
  const Eigen::Array2d centre_m = area_m.center();
  const Eigen::Array2<std::int64_t> low = ((centre_m - reach_m) / kGridCellM).floor().cast<std::int64_t>();
  const Eigen::Array2<std::int64_t> high = ((centre_m + reach_m) / kGridCellM).floor().cast<std::int64_t>();
  for (std::int64_t y = low.y(); y <= high.y(); ++y) {
    for (std::int64_t x = low.x(); x <= high.x(); ++x) {
      visit((y & (kGridSide - 1)) * kGridSide + (x & (kGridSide - 1)));
    }
  }
}

}  // namespace

SightingGrid::SightingGrid(std::size_t capacity)
    : first_entries_(kGridSide * kGridSide), found_(capacity + 1) {
  entries_.reserve(1 + capacity * kMostCellsPerArea);
  items_.reserve(capacity);
}

void SightingGrid::Fill(std::span<const Sighting> sightings) {
  std::ranges::fill(first_entries_, 0);
  entries_.resize(1);
  items_.clear();
  area_m_.setEmpty();
  query_ = 0;
  for (std::uint32_t index = 0; index < sightings.size(); ++index) {
    const Box& box = sightings[index].box;
    const Eigen::AlignedBox2d area_m(box.centre_m - box.Reach(), box.centre_m + box.Reach());
    items_.push_back({area_m});
    area_m_.extend(area_m);
    VisitGridCells(area_m, [&](std::size_t cell) {
      entries_.push_back({index, first_entries_[cell]});
      first_entries_[cell] = entries_.size() - 1;
    });
  }
}

std::span<const std::uint32_t> SightingGrid::Near(const Eigen::AlignedBox2d& area_m, std::size_t most) {
  if (!area_m.intersects(area_m_)) return {};
  std::size_t count = 0;
  ++query_;
  VisitGridCells(area_m, [&](std::size_t cell) {
    for (std::uint32_t entry = first_entries_[cell]; entry != 0 && count < most;
         entry = entries_[entry].next) {
      Item& item = items_[entries_[entry].sighting];
      // Without branches, which would be taken at random.
      const bool overlaps =
          (area_m.max() - item.area_m.min()).cwiseMin(item.area_m.max() - area_m.min()).minCoeff() >= 0;
      found_[count] = entries_[entry].sighting;
      count += static_cast<int>(overlaps) & static_cast<int>(std::exchange(item.query, query_) != query_);
    }
  });
  return {found_.data(), count};
}

}  // namespace lookout
