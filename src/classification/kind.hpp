#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace lookout {

enum class Kind : std::uint8_t { kUnknown, kPedestrian, kCyclist, kVehicle };

constexpr std::size_t kKindCount = 4;

// Indexed by Kind; sums to 1.
using KindProbabilities = std::array<float, kKindCount>;

constexpr Kind Likeliest(const KindProbabilities& probabilities) {
  return static_cast<Kind>(std::ranges::max_element(probabilities) - probabilities.begin());
}

}  // namespace lookout
