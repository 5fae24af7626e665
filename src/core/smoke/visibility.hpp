#pragma once

namespace lookout {

// How well a lidar sees in one direction.
struct Visibility {
  // As far as returns prove that it sees, and no farther than an obscurant that could hide somebody.
  float range_m = 0;

  // The share of its beams that smoke, dust, fog or snow stops.
  float density = 0;

  bool is_obscured = false;  // Beyond `range_m` an obscurant leaves it unknown what is there.
  bool is_in_doubt = false;  // It has lost most of its usual returns, or a clump of them was taken for smoke.

  [[nodiscard]] bool is_clear() const { return !is_obscured && !is_in_doubt; }
  bool operator==(const Visibility&) const = default;
};

}  // namespace lookout
