#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace lookout {

enum class Kind : std::uint8_t { kUnknown, kPedestrian, kCyclist, kVehicle };

constexpr std::size_t kKindCount = 4;

constexpr std::string_view KindName(Kind kind) {
  constexpr std::array<std::string_view, kKindCount> kNames{"unknown", "pedestrian", "cyclist", "vehicle"};
  return kNames[static_cast<std::size_t>(kind)];
}

// Indexed by Kind; sums to 1.
using KindProbabilities = std::array<float, kKindCount>;

constexpr Kind Likeliest(const KindProbabilities& probabilities) {
  return static_cast<Kind>(std::ranges::max_element(probabilities) - probabilities.begin());
}

}  // namespace lookout
