#include "core/zones/recent_clusters.hpp"

#include <algorithm>

namespace lookout {
namespace {

// The pieces of a wall come at other places in each turn, and up to a turn late.
constexpr float kSprawlingM = 2.5F;

}  // namespace

Instant ExpiryOf(const Cluster& cluster, const Sweep& sweep) {
  if (cluster.is_piece || cluster.box.length_m > kSprawlingM) return sweep.time + 2 * sweep.turn_period;
  return std::max(cluster.time + TurnAndAHalf(sweep.turn_period), sweep.time + sweep.turn_period * 11 / 10);
}

bool HasLeftItsReturns(const Moment& moment, const TrackReport& track) {
  const Duration longest =
      track.box.length_m > kSprawlingM ? 2 * moment.turn_period : moment.turn_period * 4 / 3;
  return track.moving || track.remembered || track.unseen > longest;
}

void RecentClusters::Add(const Sweep& sweep) {
  for (const Detection& detection : sweep.detections) {
    if (kept_.full()) lacking_until_ = std::max(lacking_until_, kept_.front().expiry);
    kept_.push_back({detection.sensor_pose.Transform(), detection.cluster->footprint,
                     ExpiryOf(*detection.cluster, sweep)});
  }
}

}  // namespace lookout
