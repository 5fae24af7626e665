#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "core/perception/snapshot.hpp"
#include "lab/proving/course.hpp"
#include "lab/simulation/simulation.hpp"

namespace lookout {

enum class GuardMethod : std::uint8_t { kLookout, kPolygon, kVoxels };
constexpr std::array<std::string_view, 3> kGuardNames{"lookout", "polygon", "voxels"};

struct Verdict {
  Instant time;
  bool is_clear = false;
  const Snapshot* snapshot = nullptr;  // Lookout's. It lasts until the next reading.
};

// Whatever tells the vehicle whether its stop zone is clear.
class ZoneGuard {
 public:
  virtual ~ZoneGuard() = default;

  // Gives a verdict if one falls due.
  virtual std::optional<Verdict> Add(const Simulation::Reading& reading, Instant now) = 0;

  // Somebody has looked, and what is hidden around the vehicle is empty.
  virtual void Confirm(Instant /*now*/) {}
};

// It borrows both. The baselines are given the vehicle's true pose.
std::unique_ptr<ZoneGuard> MakeGuard(GuardMethod method, const Course& course, const Vehicle& vehicle);

}  // namespace lookout
