#include "core/zones/zone_probes.hpp"

#include <algorithm>
#include <cmath>

#include "core/geometry/overlap.hpp"

namespace lookout {
namespace {

constexpr float kProbeSpacingM = 0.1F;
constexpr float kMostProbesOnSides = 2000;
constexpr float kGridSpacingM = 0.3F;
constexpr float kMostGridLines = 24;

}  // namespace

void LayOutProbes(const Zone& zone, std::vector<Eigen::Vector2f>& probes) {
  const Corners corners = CornersOf(zone.corners);
  const auto side = [&](std::size_t i) -> Eigen::Vector2f {
    return corners[(i + 1) % corners.size()] - corners[i];
  };
  float perimeter_m = 0;
  for (std::size_t i = 0; i < corners.size(); ++i) perimeter_m += side(i).norm();
  const float spacing_m = std::max(kProbeSpacingM, perimeter_m / kMostProbesOnSides);

  probes.clear();
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const int count = static_cast<int>(std::ceil(side(i).norm() / spacing_m));
    for (int k = 0; k < count; ++k) probes.emplace_back(corners[i] + side(i) * k / count);
  }

  const Eigen::AlignedBox2f bounds = BoundsOf(corners);
  const Eigen::Array2f lines = (bounds.sizes().array() / kGridSpacingM).ceil().min(kMostGridLines);
  for (int column = 1; column < static_cast<int>(lines.x()); ++column) {
    for (int row = 1; row < static_cast<int>(lines.y()); ++row) {
      const Eigen::Vector2f place_m =
          bounds.min().array() + bounds.sizes().array() * Eigen::Array2f(column, row) / lines;
      if (Contains(corners, place_m)) probes.push_back(place_m);
    }
  }
}

}  // namespace lookout
