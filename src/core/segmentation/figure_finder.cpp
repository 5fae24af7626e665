#include "core/segmentation/figure_finder.hpp"

#include <algorithm>

namespace lookout {
namespace {

using Figure = FigureFinder::Figure;

constexpr float kShortestTrunkM = 0.35F;
constexpr float kAirM = 0.1F;
constexpr float kAirGrowth = 0.005F;
constexpr float kLimbReachM = 0.2F;
constexpr float kNarrowestFigureM = 0.2F;
constexpr float kWidestFigureM = 0.85F;
constexpr float kLowestHeadM = 1.45F;  // Any lower, and the corners of cars would pass.
constexpr float kHighestHeadM = 2.05F;
constexpr float kHighestKneeM = 0.9F;
constexpr float kLeastOtherShare = 0.3F;
constexpr std::uint32_t kFewestFigurePoints = 12;

Figure ExtentOf(const Cell& cell, WedgeNumber origin) {
  const float middle_rad = static_cast<float>(WedgeSlot(cell.wedge - origin)) * kWedgeRad;
  return {origin,
          cell.near_m,
          cell.far_m,
          middle_rad + cell.from_rad,
          middle_rad + cell.to_rad,
          cell.bottom_m - cell.ground_m,
          cell.top_m - cell.ground_m,
          cell.point_count};
}

inline float SquaredGap(const Figure& a, const Figure& b) {
  const float radial_m = Positive(std::max(a.near_m - b.far_m, b.near_m - a.far_m));
  const float side_m = Positive(std::max(a.from_rad - b.to_rad, b.from_rad - a.to_rad)) * a.near_m;
  return radial_m * radial_m + side_m * side_m;
}

void Widen(Figure& whole, const Figure& part) {
  whole.near_m = std::min(whole.near_m, part.near_m);
  whole.far_m = std::max(whole.far_m, part.far_m);
  whole.from_rad = std::min(whole.from_rad, part.from_rad);
  whole.to_rad = std::max(whole.to_rad, part.to_rad);
  whole.bottom_m = std::min(whole.bottom_m, part.bottom_m);
  whole.top_m = std::max(whole.top_m, part.top_m);
  whole.point_count += part.point_count;
}

bool HasPersonsSize(const Figure& figure) {
  const float width_m = (figure.to_rad - figure.from_rad) * figure.near_m;
  return figure.point_count >= kFewestFigurePoints && width_m > kNarrowestFigureM &&
         std::max(width_m, figure.far_m - figure.near_m) < kWidestFigureM && figure.top_m > kLowestHeadM &&
         figure.top_m < kHighestHeadM && figure.bottom_m < kHighestKneeM;
}

bool IsTrunk(const Cell& cell) { return cell.top_m - cell.bottom_m >= kShortestTrunkM; }

}  // namespace

bool Figure::Owns(const Cell& cell) const {
  const float reach_m = IsTrunk(cell) ? 0 : kLimbReachM;
  return SquaredGap(*this, ExtentOf(cell, origin)) <= reach_m * reach_m;
}

FigureFinder::FigureFinder(std::size_t cell_capacity) {
  trunks_.reserve(cell_capacity);
  figures_.reserve(cell_capacity / kFewestFigurePoints);
}

std::span<const Figure> FigureFinder::Find(CellSpan cells) {
  trunks_.clear();
  figures_.clear();
  bool reaches_a_head = false;
  for (const Cell* cell : cells) {
    if (!IsTrunk(*cell)) continue;
    trunks_.push_back({ExtentOf(*cell, cells.front()->wedge), static_cast<std::uint32_t>(trunks_.size())});
    reaches_a_head |=
        trunks_.back().extent.top_m > kLowestHeadM && trunks_.back().extent.top_m < kHighestHeadM;
  }
  if (!reaches_a_head) return {};
  LinkTrunks();

  std::uint32_t point_count = 0;
  for (std::uint32_t i = 0; i < trunks_.size(); ++i) {
    point_count += trunks_[i].extent.point_count;
    if (Root(i) != i) Widen(trunks_[Root(i)].extent, trunks_[i].extent);
  }
  // What little else there is, is its bicycle, its bag or its other leg.
  for (std::uint32_t i = 0; i < trunks_.size(); ++i) {
    const Figure& figure = trunks_[i].extent;
    const bool has_company = point_count - figure.point_count > kLeastOtherShare * figure.point_count;
    if (trunks_[i].parent == i && has_company && HasPersonsSize(figure)) figures_.push_back(figure);
  }
  return figures_;
}

void FigureFinder::LinkTrunks() {
  // Bounds the work in a thicket.
  constexpr std::uint32_t kMostLookedBack = 48;
  for (std::uint32_t i = 1; i < trunks_.size(); ++i) {
    const Figure& own = trunks_[i].extent;
    const float air_m = kAirM + kAirGrowth * own.near_m;
    const float from_rad = own.from_rad - air_m / own.near_m - kWedgeRad;
    std::uint32_t root = i;
    for (std::uint32_t back = 1; back <= std::min(i, kMostLookedBack); ++back) {
      const std::uint32_t j = i - back;
      if (trunks_[j].extent.to_rad <= from_rad) break;
      if (trunks_[j].parent == root || SquaredGap(own, trunks_[j].extent) > air_m * air_m) continue;
      const auto [older, newer] = std::minmax({root, Root(j)});
      trunks_[i].parent = trunks_[newer].parent = root = older;
    }
  }
}

std::uint32_t FigureFinder::Root(std::uint32_t trunk) {
  while (trunks_[trunk].parent != trunk)
    trunk = trunks_[trunk].parent = trunks_[trunks_[trunk].parent].parent;
  return trunk;
}

}  // namespace lookout
