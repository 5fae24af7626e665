#include "apps/tool/snapshot_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <string_view>
#include <utility>

#include "core/geometry/angles.hpp"
#include "lookout/client/cause_words.hpp"

namespace lookout {
namespace {

// Makes "no data" of "REASON_NO_DATA". A value from a newer daemon has no name.
std::string EnumInWords(std::string_view name) {
  if (name.empty()) return "unknown";
  std::string words(name.substr(name.find('_') + 1));
  for (char& letter : words) letter = letter == '_' ? ' ' : static_cast<char>(std::tolower(letter));
  return words;
}

float RangeOf(const v1::Track& track) { return std::hypot(track.position().x(), track.position().y()); }

bool IsOfInterest(const v1::Track& track) { return track.kind() != v1::KIND_UNKNOWN || track.moving(); }

std::string LidarRow(int number, const v1::LidarHealth& lidar) {
  std::string row = fmt::format("lidar {}: {} at {:.1f} Hz, {} packets, {} lost, {} dropped, {} refused",
                                number, lidar.model().empty() ? "none" : lidar.model(), lidar.turn_rate_hz(),
                                lidar.packets_decoded(), lidar.packets_lost(),
                                lidar.packets_dropped_by_socket() + lidar.packets_dropped_by_queue(),
                                lidar.packets_malformed() + lidar.packets_wrong_model());
  if (lidar.packets_from_strangers() > 0) {
    row += fmt::format(", {} from {} left out", lidar.packets_from_strangers(), lidar.stranger());
  }
  return row;
}

std::string VehicleRow(const v1::Ego& ego) {
  const std::string source = EnumInWords(v1::MotionSource_Name(ego.source()));
  return fmt::format("vehicle: {:.1f} m/s, turning {} deg/s, motion {}",
                     std::hypot(ego.velocity().x(), ego.velocity().y()), std::lround(Degrees(ego.yaw_rate())),
                     source);
}

std::string ZoneRow(const v1::Zone& zone) {
  const std::string state = EnumInWords(v1::ZoneState_Name(zone.state()));
  std::string row = fmt::format("zone {}: {}", zone.name(), state.substr(state.rfind(' ') + 1));
  if (zone.has_nearest_distance()) row += fmt::format(" at {:.1f} m", zone.nearest_distance());
  if (zone.drop()) row += ", a drop";
  if (zone.time_to_contact() > 0) row += fmt::format(", contact in {:.1f} s", zone.time_to_contact());
  return row;
}

std::string TrackRow(const v1::Track& track) {
  const v1::Vector2& velocity = track.velocity();
  const std::string motion = track.moving()
                                 ? fmt::format("{:5.1f} {:6}", std::hypot(velocity.x(), velocity.y()),
                                               std::lround(Degrees(std::atan2(velocity.y(), velocity.x()))))
                                 : "still";
  return fmt::format("{:7} {:<10} {:6.1f} {:6.1f} {:6.1f}  {:<12} {:6.1f} {:5.1f} {:6.1f} {:5}", track.id(),
                     EnumInWords(v1::Kind_Name(track.kind())), RangeOf(track), track.position().x(),
                     track.position().y(), motion, track.size().length(), track.size().width(),
                     track.size().height(), track.age_ms() / 1000);
}

}  // namespace

std::string HealthInWords(const v1::Health& health) {
  std::string status = EnumInWords(v1::Status_Name(health.status()));
  for (char& letter : status) letter = static_cast<char>(std::toupper(letter));
  std::vector<std::string> reasons;
  for (const int reason : health.reasons()) reasons.push_back(EnumInWords(v1::Reason_Name(reason)));
  return reasons.empty() ? status : fmt::format("{} ({})", status, fmt::join(reasons, ", "));
}

std::vector<std::string> SnapshotTable(const v1::Snapshot& snapshot, std::size_t max_tracks) {
  const v1::Health& health = snapshot.health();
  const auto observed = std::ranges::count(health.observed(), true);
  std::vector<std::string> lines{fmt::format(
      "{}   scan {}, {} tracks, {} of 360 degrees seen", HealthInWords(health), snapshot.scan_index(),
      snapshot.tracks_size(), 360 * observed / std::max(1, health.observed_size()))};
  for (int i = 0; i < health.lidars_size(); ++i) lines.push_back(LidarRow(i, health.lidars(i)));
  if (snapshot.has_ego()) lines.push_back(VehicleRow(snapshot.ego()));
  for (const v1::Zone& zone : snapshot.zones()) {
    lines.push_back(ZoneRow(zone));
    for (const v1::Cause& cause : zone.causes())
      lines.push_back(fmt::format("  {}", CauseInWords(cause, snapshot.time_ns())));
  }
  if (snapshot.tracks().empty()) return lines;

  std::vector<const v1::Track*> tracks;
  for (const v1::Track& track : snapshot.tracks()) tracks.push_back(&track);
  std::ranges::sort(tracks, {},
                    [](const v1::Track* track) { return std::pair(!IsOfInterest(*track), RangeOf(*track)); });
  const std::size_t shown = std::min(max_tracks, tracks.size());
  lines.emplace_back("     id kind        range      x      y  speed course length width height   age");
  lines.emplace_back("                        m      m      m    m/s    deg      m     m      m     s");
  for (std::size_t i = 0; i < shown; ++i) lines.push_back(TrackRow(*tracks[i]));
  if (shown < tracks.size()) lines.push_back(fmt::format("        and {} more", tracks.size() - shown));
  return lines;
}

}  // namespace lookout
