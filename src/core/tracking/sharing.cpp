#include "core/tracking/sharing.hpp"

#include <algorithm>
#include <limits>

namespace lookout {
namespace {

constexpr float kBackdropNoiseM = 0.08F;

struct ShareSum {
  Enclosure enclosure;
  Eigen::Vector2d places_m = Eigen::Vector2d::Zero();
  float bottom_m = std::numeric_limits<float>::infinity();
  float top_m = -std::numeric_limits<float>::infinity();
  std::uint32_t count = 0;
};

}  // namespace

Shares Share(const Sighting& whole, std::span<const Eigen::Vector2d> places_m, double reach_m,
             const DepthHistory* backdrop) {
  const auto earliest =
      backdrop != nullptr ? backdrop->PassOver(places_m.front(), DepthHistory::kTurns - 1) : std::nullopt;
  boost::container::static_vector<ShareSum, Shares::static_capacity> sums(
      places_m.size() + 1, ShareSum{.enclosure = Enclosure(whole.box.axis)});
  for (const Point& point : whole.points) {
    const Eigen::Vector2d place_m = whole.viewpoint.ToOdometry(point.x_m, point.y_m);
    ShareSum* nearest = &sums.back();
    double least_m2 = reach_m * reach_m;
    for (std::size_t i = 0; i < places_m.size(); ++i) {
      const double distance_m2 = (places_m[i] - place_m).squaredNorm();
      if (distance_m2 >= least_m2) continue;
      least_m2 = distance_m2;
      nearest = &sums[i];
    }
    if (earliest && nearest != &sums.back() &&
        backdrop->Look(*earliest, place_m, point.z_m + whole.viewpoint.height_m, kBackdropNoiseM) ==
            Sight::kOccupied) {
      nearest = &sums.back();
    }
    nearest->enclosure.Add(place_m);
    nearest->places_m += place_m;
    nearest->bottom_m = std::min(nearest->bottom_m, point.z_m);
    nearest->top_m = std::max(nearest->top_m, point.z_m);
    ++nearest->count;
  }

  Shares shares(sums.size(), whole);
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const ShareSum& sum = sums[i];
    Sighting& share = shares[i];
    share.point_count = sum.count;
    if (sum.count == 0 || sum.count == whole.point_count) continue;
    share.is_share = true;
    share.box = sum.enclosure.ToBox();
    share.outline = sum.enclosure.ToOutline();
    share.centroid_m = sum.places_m / sum.count;
    share.bottom_m = sum.bottom_m + whole.viewpoint.height_m;
    share.top_m = sum.top_m + whole.viewpoint.height_m;
  }
  return shares;
}

}  // namespace lookout
