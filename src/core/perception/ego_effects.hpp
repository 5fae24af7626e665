#pragma once

#include "core/perception/options.hpp"
#include "core/perception/snapshot.hpp"

namespace lookout {

// Tracks' velocities over ground are only as good as the vehicle's own. Widens their covariances by its
// doubt, and takes back `moving` where that doubt could explain the motion.
void AddEgoDoubt(Snapshot& snapshot);

// Marks what hangs in the air close by a lidar and keeps exact pace with it: a mast, a mirror or a load that
// is not in the body mask. It stays a track.
void MarkCarried(const Mount& mount, float sensor_height_m, Snapshot& snapshot);

}  // namespace lookout
