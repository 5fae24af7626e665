#pragma once

#include <Eigen/Geometry>
#include <boost/circular_buffer.hpp>

#include "core/tracking/sweep.hpp"
#include "core/tracking/track_report.hpp"
#include "core/zones/moment.hpp"

namespace lookout {

// A cluster's returns tell where it is better than its track's footprint, which may span empty space. They
// do so until this time, by when the next turn has brought others.
Instant ExpiryOf(const Cluster& cluster, const Sweep& sweep);

// Whether the track is somewhere that no returns in hand show.
bool HasLeftItsReturns(const Moment& moment, const TrackReport& track);

// The footprints of the last turn's clusters, kept where they were in the world.
class RecentClusters {
 public:
  void Add(const Sweep& sweep);

  // Calls `visit` with each footprint, in the vehicle frame.
  template <typename Visit>
  void ForEach(const Moment& moment, Visit visit) {
    while (!kept_.empty() && kept_.front().expiry < moment.time) kept_.pop_front();
    const Eigen::Isometry2d into_vehicle = moment.pose.Inverse().Transform();
    Footprint footprint;
    for (const Kept& kept : kept_) {
      if (kept.expiry < moment.time) continue;
      const Eigen::Matrix<float, 2, 3> move = (into_vehicle * kept.into_world).affine().cast<float>();
      footprint.clear();
      for (const Eigen::Vector2f& corner_m : kept.footprint)
        footprint.push_back(move * corner_m.homogeneous());
      visit(footprint);
    }
  }

  // False while any are missing for want of room.
  [[nodiscard]] bool IsWholeAt(Instant time) const { return time > lacking_until_; }

 private:
  struct Kept {
    Eigen::Isometry2d into_world;
    Footprint footprint;
    Instant expiry;
  };

  boost::circular_buffer<Kept> kept_{3 * kMaxTracks};
  Instant lacking_until_ = Instant::min();
};

}  // namespace lookout
