#pragma once

#include <boost/container/static_vector.hpp>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/tracking/track_report.hpp"
#include "core/zones/moment.hpp"

namespace lookout {

// Keeps the tracks that have gone under the lowest beam, for as long as nothing shows them to have left.
class BlindMemory {
 public:
  // Puts those that it remembers among `tracks`.
  void Update(const Moment& moment, std::vector<TrackReport>& tracks);

  // The height of the lowest that went in by itself. It may be anywhere that it cannot be seen.
  [[nodiscard]] std::optional<float> LowestRoamer() const;

 private:
  struct Memory {
    TrackReport track;  // As the vehicle saw it from `pose`.
    PlanarPose pose;
    Instant time;
    float height_m = 0;  // Of all that can be hidden of it.
    bool roams = false;
    std::uint64_t newest_id = 0;  // Any track with a greater one began after it was lost.
    std::optional<Instant> in_sight_since{};
  };

  static TrackReport AsSeenAt(const Moment& moment, const Memory& memory);
  static bool IsDisproved(const Moment& moment, const std::vector<TrackReport>& tracks, Memory& memory);
  void ForgetThoseThatCameOut(const Moment& moment, const std::vector<TrackReport>& tracks);
  void TakeIn(const Moment& moment, const TrackReport& track, const std::vector<TrackReport>& tracks);

  static constexpr std::size_t kMostMemories = 128;
  boost::container::static_vector<Memory, kMostMemories> memories_;
  std::uint64_t newest_id_ = 0;
};

}  // namespace lookout
