#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/perception/health.hpp"
#include "core/perception/motion_command.hpp"
#include "core/zones/zone.hpp"

namespace lookout {

// Keeps the zones, and shapes the swept ones to the vehicle's motion. It allocates only when it is made.
class ZoneShaper {
 public:
  // A controller sends at least five times a second.
  static constexpr Duration kCommandLife = std::chrono::milliseconds(300);

  explicit ZoneShaper(std::span<const Zone> zones);

  void SetZones(std::span<const Zone> zones) { zones_.assign(zones.begin(), zones.end()); }

  void Add(const MotionCommand& command);

  // Returns whether any zone is swept.
  bool Reshape(const Twist& measured, Instant now);

  [[nodiscard]] std::span<const Zone> zones() const { return zones_; }
  [[nodiscard]] const CommandCounts& counts() const { return counts_; }

 private:
  std::vector<Zone> zones_;
  std::optional<MotionCommand> command_;
  CommandCounts counts_;
};

}  // namespace lookout
