#include "core/map/mark_probe.hpp"

#include <algorithm>
#include <cmath>

namespace lookout {
namespace {

// The errors of range and pose: along a ray, up and down, and aside.
constexpr float kAlongM = 0.1F;
constexpr float kUpM = 0.015F;
constexpr float kUpRad = 0.006F;
constexpr float kAsideM = 0.04F;

}  // namespace

Probe ProbeMark(const Mark& mark, const RaySlice& slice, bool trusts_silence, bool is_same_view) {
  const float range_m = slice.along.dot(mark.place_m - slice.origin_m.head<2>());
  const float margin = (kUpM / range_m) + kUpRad;
  const float low = (mark.bottom_m - slice.origin_m.z()) / range_m;
  const float high = (mark.top_m - slice.origin_m.z()) / range_m;
  const float inset = is_same_view ? -margin : margin;

  Probe probe;
  bool is_flanked_below = false;
  bool is_flanked_above = false;
  bool is_behind = false;
  bool is_through = false;
  for (const ViewRay& ray : slice.rays) {
    if (ray.range_m == ViewRay::kAbsent) continue;
    const bool passes = ray.range_m > range_m + kAlongM && (!ray.is_silent() || range_m < slice.sight_m);
    if (ray.slope < low - margin) {
      is_flanked_below = true;
      continue;
    }
    if (ray.slope > high + margin) {
      is_flanked_above = true;
      is_behind |= ray.range_m < range_m - kAlongM && probe.crossed == 0;
      probe.is_spanned = !is_behind && probe.crossed != 0;
      break;
    }
    if (std::abs(ray.range_m - range_m) <= kAlongM) return {Finding::kMet};
    is_flanked_below = is_flanked_above = true;
    is_behind |= !passes;
    if (!passes || (ray.is_silent() && !trusts_silence)) continue;
    is_through |= ray.slope >= low + inset && ray.slope <= high - inset;
    probe.crossed |= 1U << static_cast<unsigned>((Probe::kBandCount - 0.01F) * (ray.slope - low + margin) /
                                                 (high - low + 2 * margin));
  }
  const Finding unmet = is_flanked_below && is_flanked_above ? Finding::kBetweenRays : Finding::kOutOfBeams;
  probe.finding = is_behind ? Finding::kBehindSomething : unmet;
  if (is_through) probe.finding = Finding::kPassedThrough;
  return probe;
}

Probe ProbeMark(const Mark& mark, const RayView& view, int passes_ago, Instant since, bool is_same_view) {
  const std::optional<int> index = view.IndexOver(mark.place_m, passes_ago);
  if (!index) return {};
  const auto ask = [&](int offset) {
    const RaySlice& slice = view.At(*index + offset, passes_ago);
    return slice.time < since || slice.sight_m == 0
               ? Probe{}
               : ProbeMark(mark, slice, view.has_fixed_rows() || mark.moves(), is_same_view);
  };
  Probe probe = ask(0);
  if (probe.crossed == 0) return probe;

  // The rays to either side must pass too, or it is only the edge of something that has shifted.
  const float range_m = (mark.place_m - view.At(*index, passes_ago).origin_m.head<2>()).norm();
  const int aside = std::clamp(static_cast<int>(kAsideM / (kSliceRad * range_m)), 1, 4);
  for (int offset = -aside; offset <= aside; ++offset) {
    const Finding beside = offset == 0 ? probe.finding : ask(offset).finding;
    if (beside == Finding::kMet) return {Finding::kMet};
    // Along a wall, the next slice meets it much nearer.
    if (beside == Finding::kBehindSomething && !is_same_view && std::abs(offset) == 1)
      return {Finding::kBetweenRays};
  }
  return probe;
}

}  // namespace lookout
