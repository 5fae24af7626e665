#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "core/base/time.hpp"
#include "core/rays/beam_layout.hpp"

namespace lookout::livox {

// The pattern does not repeat, so the stream is cut into turns of this length.
constexpr Duration kTurnPeriod = std::chrono::milliseconds(100);

struct Model {
  std::string_view name;
  Duration point_period;
  std::size_t lasers;  // They fire in turn.
  float lowest_deg;
  float highest_deg;
  std::size_t rows;  // Nominal ones, about as far apart as the rays of one turn.

  [[nodiscard]] BeamLayout Beams() const;
};

std::vector<std::string_view> ModelNames();

// These give null for an unknown one.
const Model* FindModel(std::string_view name);

// Packets do not name their model, but the time from their first point to their last tells it.
const Model* ModelWithSpan(Duration span);

}  // namespace lookout::livox
