#pragma once

namespace lookout {

// How well a lidar sees in one direction.
struct Visibility {
  // As far as returns prove that it sees, and no farther than an obscurant that could hide somebody.
  float range_m = 0;

  // The share of its beams that smoke, dust, fog or snow stops.
  float density = 0;

  bool is_obscured = false;    // Beyond `range_m` an obscurant leaves it unknown what is there.
  bool lacks_returns = false;  // It has lost most of its usual returns, to whatever cause.

  [[nodiscard]] bool is_clear() const { return !is_obscured && !lacks_returns; }
  bool operator==(const Visibility&) const = default;
};

}  // namespace lookout
