#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <boost/static_string/static_string.hpp>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>

namespace lookout {

constexpr std::size_t kMaxZones = 16;
constexpr std::size_t kMaxZoneCorners = 32;
constexpr std::size_t kMaxTracksInZone = 32;

// Short enough for a message to hold it without allocating.
using ZoneName = boost::static_string<15>;

// Somebody who has just learned to walk.
constexpr float kToddlerHeightM = 0.8F;

// A space that moves with the vehicle.
struct Zone {
  ZoneName name;

  // In the vehicle frame, counter-clockwise. It need not be convex, but no sides cross.
  boost::container::static_vector<Eigen::Vector2f, kMaxZoneCorners> corners;

  // Above the ground.
  float bottom_m = 0;
  float top_m = std::numeric_limits<float>::infinity();

  // It is clear only if something this tall would be seen anywhere in it.
  float object_height_m = kToddlerHeightM;

  [[nodiscard]] float top_to_see_m() const { return std::min(top_m, bottom_m + object_height_m); }
};

enum class ZoneState : std::uint8_t { kUnknown, kClear, kOccupied };

struct ZoneReport {
  Zone zone;
  ZoneState state = ZoneState::kUnknown;
  std::optional<float> nearest_m;  // From the vehicle's origin to what occupies it.
  boost::container::static_vector<std::uint64_t, kMaxTracksInZone> track_ids;  // The nearest first.
  std::optional<float> time_to_contact_s;  // Until something is inside, if all goes on as it does.
  bool has_drop = false;
};

}  // namespace lookout
