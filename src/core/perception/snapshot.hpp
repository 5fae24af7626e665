#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/time.hpp"
#include "core/geometry/pose.hpp"
#include "core/motion/ego_motion.hpp"
#include "core/perception/health.hpp"
#include "core/perception/learning_update.hpp"
#include "core/tracking/track_report.hpp"
#include "core/zones/zone.hpp"

namespace lookout {

// How the vehicle's own motion is known.
struct MotionQuality {
  MotionSource source = MotionSource::kFixed;
  bool is_known = true;
  Eigen::Matrix3d twist_covariance = Eigen::Matrix3d::Zero();
  std::uint32_t reset_count = 0;
};

// All that Lookout knows at one instant.
struct Snapshot {
  std::uint64_t sequence = 0;
  std::uint64_t scan_index = 0;
  Instant time;
  Duration valid_for{};
  std::optional<Instant> received;  // The arrival of the newest packet that it includes.
  Health health;
  EgoState ego;
  EgoSpace space;
  MotionQuality motion;
  LearningStatus learning;
  std::vector<TrackReport> tracks;
  boost::container::static_vector<ZoneReport, kMaxZones> zones;

  // By direction, from the vehicle's origin.
  std::array<float, kDirectionCount> free_range_m{};
  std::array<float, kDirectionCount> drop_range_m{};  // Zero for none.
};

}  // namespace lookout
