#include "lab/evaluation/place_grid.hpp"

#include <algorithm>
#include <numeric>

namespace lookout {
namespace {

constexpr int kGridSide = 128;
constexpr float kGridCellM = 1.5F;

// The outermost cells hold all that lies beyond.
int GridLineOf(float metres) {
  return static_cast<int>(std::clamp(metres / kGridCellM + kGridSide / 2.0F, 0.0F, kGridSide - 1.0F));
}

int GridCellOf(const Eigen::Vector3f& place_m) {
  return kGridSide * GridLineOf(place_m.x()) + GridLineOf(place_m.y());
}

}  // namespace

PlaceGrid::PlaceGrid(std::span<const Eigen::Vector3f> places_m) : starts_(kGridSide * kGridSide + 1) {
  for (const Eigen::Vector3f& place_m : places_m) {
    if (!place_m.hasNaN()) ++starts_[GridCellOf(place_m)];
  }
  // Each cell is filled from its end, which leaves its start.
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  indices_.resize(starts_.back());
  for (std::uint32_t i = 0; i < places_m.size(); ++i) {
    if (!places_m[i].hasNaN()) indices_[--starts_[GridCellOf(places_m[i])]] = i;
  }
}

std::vector<std::uint32_t> PlaceGrid::Near(const UprightBox& box, float margin_m) const {
  const float reach_m = box.size_m.head<2>().norm() / 2 + 2 * margin_m;
  const int first_y = GridLineOf(box.centre_m.y() - reach_m);
  const int last_y = GridLineOf(box.centre_m.y() + reach_m);
  std::vector<std::uint32_t> near;
  for (int x = GridLineOf(box.centre_m.x() - reach_m); x <= GridLineOf(box.centre_m.x() + reach_m); ++x) {
    near.insert(near.end(), indices_.begin() + starts_[kGridSide * x + first_y],
                indices_.begin() + starts_[kGridSide * x + last_y + 1]);
  }
  return near;
}

}  // namespace lookout
