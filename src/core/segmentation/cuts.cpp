#include "core/segmentation/cuts.hpp"

#include <algorithm>
#include <cmath>

#include "core/geometry/polygon.hpp"

namespace lookout {
namespace {

constexpr int kSurroundingWedges = kWedgeCount * 7 / 16;
constexpr float kHollowDepthM = 0.3F;
constexpr float kHollowDepthGrowth = 0.008F;
constexpr float kNarrowestHollowM = 0.5F;
constexpr float kOverTheTopM = 0.3F;
constexpr float kWidestVehicleM = 3.2F;
constexpr float kWidestKerbM = 1;
constexpr float kNarrowestPairM = 0.75F;
constexpr float kWidestGroupM = 2.4F;
constexpr float kDeepestGroupM = 1.2F;
constexpr float kNearestHeadsM = 0.4F;
constexpr float kNeckDipM = 0.15F;
constexpr float kShortestAdultM = 1.4F;
constexpr float kTallestAdultM = 2.05F;

// The slice itself goes with the neighbour that it lies nearer to.
std::size_t CutBeside(const Silhouette& silhouette, std::size_t slice) {
  const Eigen::Vector2f front = silhouette[slice].Front();
  const float before = (silhouette[slice - 1].Front() - front).squaredNorm();
  const float after = (silhouette[slice + 1].Front() - front).squaredNorm();
  return before > after ? slice : slice + 1;
}

}  // namespace

std::optional<std::size_t> CutIfSurrounding(const Silhouette& silhouette) {
  if (WedgeSlot(silhouette.back().nearest->wedge - silhouette.front().nearest->wedge) < kSurroundingWedges) {
    return std::nullopt;
  }
  // The farthest place is likely a corner, where a cut is due anyway.
  const auto quarter = static_cast<std::ptrdiff_t>(silhouette.size() / 4);
  const auto farthest =
      std::ranges::max_element(silhouette.begin() + 1 + quarter, silhouette.end() - quarter, {},
                               [](const Slice& slice) { return slice.nearest->near_m; });
  return farthest - silhouette.begin();
}

std::optional<std::size_t> CutAtHollow(const Silhouette& silhouette) {
  const float turn_sign = silhouette.front().wedge->FrontTurnSign();
  boost::container::static_vector<Eigen::Vector2f, kWedgeCount> hull;
  boost::container::static_vector<std::size_t, kWedgeCount> hull_slices;
  for (std::size_t i = 0; i < silhouette.size(); ++i) {
    ExtendConvexChain(hull, silhouette[i].Front(), 1, turn_sign);
    hull_slices.resize(hull.size());
    hull_slices.back() = i;
  }

  std::optional<std::size_t> deepest;
  float deepest_m = 0;
  for (std::size_t edge = 0; edge + 1 < hull.size(); ++edge) {
    const Eigen::Vector2f mouth = hull[edge + 1] - hull[edge];
    if (mouth.squaredNorm() < kNarrowestHollowM * kNarrowestHollowM) continue;
    const Eigen::Vector2f along = turn_sign * mouth.normalized();
    const float rim_bottom_m = std::max(silhouette[hull_slices[edge]].nearest->bottom_m,
                                        silhouette[hull_slices[edge + 1]].nearest->bottom_m);
    for (std::size_t i = hull_slices[edge] + 1; i < hull_slices[edge + 1]; ++i) {
      const Cell& cell = *silhouette[i].nearest;
      // A car's roof, seen over something in front or over paint that gave no echo, is no hollow.
      if (cell.bottom_m > rim_bottom_m + kOverTheTopM) continue;
      const float excess_m =
          Cross(along, silhouette[i].Front() - hull[edge]) - kHollowDepthM - kHollowDepthGrowth * cell.near_m;
      if (excess_m <= deepest_m) continue;
      deepest_m = excess_m;
      deepest = i;
    }
  }
  if (!deepest) return std::nullopt;
  return CutBeside(silhouette, *deepest);
}

std::optional<std::size_t> CutBetweenHeads(const Silhouette& silhouette) {
  const float width_m = (silhouette.back().Front() - silhouette.front().Front()).norm();
  if (width_m < kNarrowestPairM || width_m > kWidestGroupM) return std::nullopt;
  const auto is_shallow = [](const Slice& slice) {
    return slice.far_m - slice.nearest->near_m < kDeepestGroupM;
  };
  const auto tallest = std::ranges::max_element(silhouette, {}, &Slice::top_m);
  const float ground_m = tallest->nearest->ground_m;
  if (tallest->top_m - ground_m > kTallestAdultM || !std::ranges::all_of(silhouette, is_shallow))
    return std::nullopt;

  // Away from the highest head, until the outline has dipped and risen to another.
  for (const std::ptrdiff_t step : {-1, 1}) {
    const std::ptrdiff_t head = tallest - silhouette.begin();
    std::ptrdiff_t dip = head;
    for (std::ptrdiff_t i = head + step; i >= 0 && i < std::ssize(silhouette); i += step) {
      const Slice& slice = silhouette[i];
      if (slice.top_m < silhouette[dip].top_m) dip = i;
      const bool is_head =
          slice.top_m - ground_m > kShortestAdultM && slice.top_m - silhouette[dip].top_m > kNeckDipM;
      if (is_head && (slice.Front() - tallest->Front()).norm() > kNearestHeadsM) return (head + i + 1) / 2;
    }
  }
  return std::nullopt;
}

std::optional<std::size_t> CutIfTooWide(const Silhouette& silhouette, const OrientedBox& box, bool low) {
  if (box.width_m < (low ? kWidestKerbM : kWidestVehicleM) || silhouette.size() < 3) return std::nullopt;
  // At the corner if it has one well inside; else in the middle.
  const Eigen::Vector2f start = silhouette.front().Front();
  const Eigen::Vector2f chord = (silhouette.back().Front() - start).normalized();
  const auto bulge_m = [&](const Slice& slice) { return std::abs(Cross(chord, slice.Front() - start)); };
  const auto corner = std::ranges::max_element(silhouette.begin() + 1, silhouette.end() - 1, {}, bulge_m);
  if (bulge_m(*corner) < box.width_m / 3) return silhouette.size() / 2;
  return CutBeside(silhouette, corner - silhouette.begin());
}

}  // namespace lookout
