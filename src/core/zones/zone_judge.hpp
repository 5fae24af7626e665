#pragma once

#include <Eigen/Geometry>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/tracking/track_report.hpp"
#include "core/zones/contact.hpp"
#include "core/zones/drop_memory.hpp"
#include "core/zones/hidden_returns.hpp"
#include "core/zones/near_returns.hpp"
#include "core/zones/zone.hpp"

namespace lookout {

// All that bears on the zones at one moment.
struct Evidence {
  std::span<const TrackReport> tracks;
  NearReturns* returns = nullptr;
  std::span<const HiddenReturns::Hidden> hidden;
  const DropMemory* drops = nullptr;
  std::optional<float> lowest_roamer_m;  // Of those in the blind cone.
};

using ZoneReports = boost::container::static_vector<ZoneReport, kMaxZones>;

// A zone is occupied if anything is known to be in it, clear if all of it is seen, and otherwise unknown.
class ZoneJudge {
 public:
  ZoneJudge();

  void SetZones(std::span<const Zone> zones);

  // Around them all. Empty if there are none.
  [[nodiscard]] const Eigen::AlignedBox2f& bounds() const { return bounds_; }

  void Judge(const Moment& moment, const Evidence& evidence, ZoneReports& reports);

 private:
  struct Watched {
    Zone zone;
    Eigen::AlignedBox2f bounds;
    std::vector<Eigen::Vector2f> probes;
    Instant occupied = Instant::min();  // When it last was, and by something how near.
    float nearest_m = 0;

    [[nodiscard]] Corners corners() const { return CornersOf(zone.corners); }
    [[nodiscard]] std::optional<float> DistanceTo(Corners shape) const;
  };

  void FindTracks(const Moment& moment, const Watched& watched, const Evidence& evidence, ZoneReport& report);
  static bool IsAllSeen(const Moment& moment, const Watched& watched, const Evidence& evidence);
  static std::optional<float> TimeToContact(const Moment& moment, const Watched& watched,
                                            const Evidence& evidence, const ContactForecast& forecast);

  std::array<Watched, kMaxZones> all_watched_;
  std::span<Watched> watched_;
  Eigen::AlignedBox2f bounds_;
  std::vector<std::pair<float, std::uint64_t>> inside_;  // Distance and id.
};

}  // namespace lookout
