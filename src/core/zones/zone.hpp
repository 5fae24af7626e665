#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <boost/static_string/static_string.hpp>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>

#include "core/base/time.hpp"

namespace lookout {

constexpr std::size_t kMaxZones = 16;
constexpr std::size_t kMaxZoneCorners = 32;
constexpr std::size_t kMaxTracksInZone = 32;

// Short enough for a message to hold it without allocating.
using ZoneName = boost::static_string<15>;

constexpr float kLyingPersonHeightM = 0.2F;

using ZoneCorners = boost::container::static_vector<Eigen::Vector2f, kMaxZoneCorners>;

// How the vehicle comes to a stand.
struct Stopping {
  ZoneCorners outline;  // Of the vehicle, in any order.
  float margin_m = 0.1F;
  float reaction_s = 0;  // From an obstacle's appearance until the brakes bite.
  float braking_mps2 = 1;
  float turn_braking_radps2 = 1;
};

// A space that moves with the vehicle.
struct Zone {
  ZoneName name;

  // In the vehicle frame, counter-clockwise. It need not be convex, but no sides cross.
  boost::container::static_vector<Eigen::Vector2f, kMaxZoneCorners> corners;

  // Above the ground.
  float bottom_m = 0;
  float top_m = std::numeric_limits<float>::infinity();

  // It is clear only if something this tall would be seen anywhere in it.
  float object_height_m = kLyingPersonHeightM;

  // With this, `corners` follow the vehicle's motion: see swept_zone.hpp.
  std::optional<Stopping> stopping{};

  [[nodiscard]] float top_to_see_m() const { return std::min(top_m, bottom_m + object_height_m); }
};

enum class ZoneState : std::uint8_t { kUnknown, kClear, kOccupied };

// Why a zone is not clear.
enum class CauseKind : std::uint8_t {
  kReturn,        // The beams find something there.
  kTrack,         // Something that moves is in it, or may have got in since the beam passed.
  kRemembered,    // Something was seen there, and no ray has disproved it.
  kStep,          // The ground steps up or down.
  kHidden,        // Something left the beams, and may be there.
  kNoFloor,       // The floor gives no echo there, or falls out of sight.
  kNeverSeen,     // No beam has passed low enough, and nobody has vouched for it.
  kShadow,        // Something stands in the way.
  kSmoke,         // The air or dirt on the window stops the beams.
  kLostPackets,   // No trusted lidar has swept it lately.
  kDoubtfulPose,  // The vehicle's motion is in doubt, so what is remembered may be there.
};
constexpr std::size_t kCauseKindCount = 11;

struct Cause {
  CauseKind kind = CauseKind::kNeverSeen;
  Eigen::Vector2f place_m = Eigen::Vector2f::Zero();  // The nearest, in the vehicle frame.
  Instant since;                                      // That the zone has had this cause without a break.
};

struct ZoneReport {
  Zone zone;
  ZoneState state = ZoneState::kUnknown;
  std::optional<float> nearest_m;  // From the vehicle's origin to what occupies it.
  boost::container::static_vector<std::uint64_t, kMaxTracksInZone> track_ids;  // The nearest first.
  std::optional<float> time_to_contact_s;  // Until something is inside, if all goes on as it does.
  bool has_drop = false;
  boost::container::static_vector<Cause, kCauseKindCount> causes;  // In the order of their kinds.
};

}  // namespace lookout
