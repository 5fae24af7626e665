#pragma once

#include <cmath>
#include <cstdint>

#include "lab/simulation/dice.hpp"

namespace lookout {

// Streams of a scene's seed that the simulator does not draw from.
constexpr std::uint64_t kLayoutStream = ~std::uint64_t{0};
constexpr std::uint64_t kArtefactStream = kLayoutStream - 1;

// Roll only where the order of evaluation is fixed, such as in braces, and never twice among the arguments of
// one call: compilers differ there, and so would the model.
class SceneDice : public Dice {
 public:
  using Dice::Dice;

  // Every doubling is equally likely: for sizes that span a wide range.
  float Scale(float least, float most) { return least * std::pow(most / least, Uniform()); }

  int Count(int least, int most) {
    return least + static_cast<int>(static_cast<double>(Uniform()) * (most - least + 1));
  }

  bool Chance(float probability) { return Uniform() < probability; }
};

}  // namespace lookout
