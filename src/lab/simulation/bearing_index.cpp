#include "lab/simulation/bearing_index.hpp"

#include <algorithm>
#include <utility>

namespace lookout {

BearingIndex::Arc BearingIndex::ArcOf(const Envelope& envelope, const Eigen::Vector3f& viewpoint_m) {
  Eigen::Matrix2f axes;
  axes << envelope.forward, Eigen::Vector2f(-envelope.forward.y(), envelope.forward.x());
  const Eigen::Vector3f centre = envelope.centre_m - viewpoint_m;
  const Eigen::Vector2f half = envelope.half_size_m.head<2>();
  const Eigen::Vector2f offset = (axes.transpose() * centre.head<2>()).cwiseAbs();
  const float near_m = (offset - half).cwiseMax(0).norm();
  const float far_m = (offset + half).norm();
  const float bottom_m = centre.z() - envelope.half_size_m.z();
  const float top_m = centre.z() + envelope.half_size_m.z();
  Arc arc{.entry = {.item = envelope.item,
                    .distance_m = near_m,
                    .lowest_climb = bottom_m / (bottom_m < 0 ? near_m + 1e-20F : far_m),
                    .highest_climb = top_m / (top_m > 0 ? near_m + 1e-20F : far_m)}};
  if (near_m == 0) return arc;  // It surrounds the viewpoint.

  const auto is_left_of = [](const Eigen::Vector2f& a, const Eigen::Vector2f& b) {
    return b.x() * a.y() > b.y() * a.x();
  };
  Eigen::Vector2f rightmost = centre.head<2>();
  Eigen::Vector2f leftmost = rightmost;
  for (const float along : {-half.x(), half.x()}) {
    for (const float across : {-half.y(), half.y()}) {
      const Eigen::Vector2f corner = centre.head<2>() + axes * Eigen::Vector2f(along, across);
      if (is_left_of(corner, leftmost)) leftmost = corner;
      if (is_left_of(rightmost, corner)) rightmost = corner;
    }
  }
  arc.first_bin = BinOf(rightmost);
  arc.bins = (BinOf(leftmost) + kBins - arc.first_bin) % kBins + 1;
  return arc;
}

void BearingIndex::Build(const Eigen::Vector3f& viewpoint_m, std::span<const Envelope> envelopes) {
  arcs_.clear();
  for (const Envelope& envelope : envelopes) arcs_.push_back(ArcOf(envelope, viewpoint_m));
  std::ranges::sort(arcs_, {},
                    [](const Arc& arc) { return std::pair(arc.entry.distance_m, arc.entry.item); });
  for (std::vector<Entry>& bin : bins_) bin.clear();
  for (const Arc& arc : arcs_) {
    for (std::size_t i = 0; i < arc.bins; ++i) bins_[(arc.first_bin + i) % kBins].push_back(arc.entry);
  }
}

}  // namespace lookout
