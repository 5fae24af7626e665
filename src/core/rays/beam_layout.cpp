#include "core/rays/beam_layout.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "core/geometry/angles.hpp"

// Over a whole turn the rings of a cloud may blur into each other, but within a degree or two of azimuth they
// stay apart. So each such slice is read alone, and the slices vote on the way from one ring to the next.

namespace lookout {
namespace {

using Elevations = std::vector<float>;  // Radians, rising.

constexpr std::size_t kSliceCount = 240;
constexpr float kFinestSpacingRad = Radians(0.08F);  // Closer than the beams of any spinning lidar.

float ElevationRad(const Point& point) { return std::atan2(point.z_m, std::hypot(point.x_m, point.y_m)); }

float Quantile(std::vector<float>& values, float fraction) {
  const auto nth =
      values.begin() + static_cast<std::ptrdiff_t>(fraction * static_cast<float>(values.size() - 1));
  std::ranges::nth_element(values, nth);
  return *nth;
}

template <typename Rising>
std::size_t NearestIndex(const Rising& values, float wanted) {
  const auto above = std::lower_bound(values.begin(), values.end() - 1, wanted);
  const bool below_is_nearer = above != values.begin() && wanted - above[-1] < *above - wanted;
  return above - values.begin() - (below_is_nearer ? 1 : 0);
}

// The middle of each run of elevations that lie close together.
Elevations RingsOfSlice(Elevations& slice) {
  std::ranges::sort(slice);
  Elevations rings;
  for (std::size_t first = 0, end = 1; end <= slice.size(); ++end) {
    if (end < slice.size() && slice[end] - slice[end - 1] < kFinestSpacingRad) continue;
    rings.push_back(slice[(first + end) / 2]);
    first = end;
  }
  return rings;
}

std::vector<Elevations> RingsBySlice(std::span<const Point> cloud) {
  // Nearer than this, where a laser sits in the head bends its elevation.
  constexpr float kNearestM = 1;
  std::vector<Elevations> slices(kSliceCount);
  for (const Point& point : cloud) {
    if (!IsReturn(point) || std::hypot(point.x_m, point.y_m) < kNearestM) continue;
    const float turns = std::atan2(point.y_m, point.x_m) / kFullTurn<float> + 1;
    slices[static_cast<std::size_t>(turns * kSliceCount) % kSliceCount].push_back(ElevationRad(point));
  }
  for (Elevations& slice : slices) slice = RingsOfSlice(slice);
  std::erase_if(slices, [](const Elevations& rings) { return rings.size() < 2; });
  return slices;
}

// The way up to the next ring. Beams with no return only ever widen it, hence a low quantile.
std::optional<float> SpacingAbove(const std::vector<Elevations>& slices, float elevation_rad) {
  std::vector<float> votes;
  for (const Elevations& rings : slices) {
    const std::size_t ring = NearestIndex(rings, elevation_rad);
    if (ring + 1 == rings.size()) continue;
    const float spacing_rad = rings[ring + 1] - rings[ring];
    if (std::abs(rings[ring] - elevation_rad) <= spacing_rad / 2) votes.push_back(spacing_rad);
  }
  if (votes.empty()) return std::nullopt;
  return Quantile(votes, 0.4F);
}

// Where the slices have a ring within `reach_rad` of this elevation, so that errors do not add up.
float SnapToRing(const std::vector<Elevations>& slices, float elevation_rad, float reach_rad) {
  std::vector<float> votes;
  for (const Elevations& rings : slices) {
    const float nearest_rad = rings[NearestIndex(rings, elevation_rad)];
    if (std::abs(nearest_rad - elevation_rad) < reach_rad) votes.push_back(nearest_rad);
  }
  return votes.empty() ? elevation_rad : Quantile(votes, 0.5F);
}

Elevations ClimbRings(const std::vector<Elevations>& slices) {
  if (slices.empty()) return {};
  std::vector<float> lowest;
  std::vector<float> highest;
  for (const Elevations& rings : slices) {
    lowest.push_back(rings.front());
    highest.push_back(rings.back());
  }
  const float top_rad = Quantile(highest, 0.95F);
  Elevations rings{Quantile(lowest, 0.05F)};
  float last_spacing_rad = 0;
  while (const std::optional<float> spacing_rad = SpacingAbove(slices, rings.back())) {
    // At the top ring only strays have anything above it, and they vote for small steps.
    if (rings.back() + std::max(*spacing_rad, last_spacing_rad) / 2 > top_rad) break;
    last_spacing_rad = *spacing_rad;
    rings.push_back(SnapToRing(slices, rings.back() + *spacing_rad, *spacing_rad / 2));
  }
  return rings;
}

}  // namespace

BeamLayout EstimateBeamLayout(std::span<const Point> cloud) {
  BeamLayout beams;
  const Elevations rings = ClimbRings(RingsBySlice(cloud));
  if (rings.size() >= 2) {
    const std::size_t count = std::min(rings.size(), kMaxBeamRows);
    for (std::size_t ring = 0; ring < count; ++ring) {
      beams.elevations_rad.push_back(rings[ring * (rings.size() - 1) / (count - 1)]);
    }
  } else {
    // With nothing to go by, the sparsest layout in use: it splits no object that a denser one would join.
    for (int degrees = -15; degrees <= 15; degrees += 2)
      beams.elevations_rad.push_back(Radians(static_cast<float>(degrees)));
  }
  // Some sets that count to 1 overshoot it a little.
  const bool in_bytes =
      std::ranges::any_of(cloud, [](const Point& point) { return IsReturn(point) && point.intensity >= 2; });
  beams.full_intensity = in_bytes ? 255 : 1;
  return beams;
}

std::uint8_t NearestRing(const BeamLayout& beams, const Point& point) {
  return NearestIndex(beams.elevations_rad, ElevationRad(point));
}

}  // namespace lookout
