#pragma once

#include <boost/random/taus88.hpp>
#include <cstdint>
#include <random>

namespace lookout {

// Quick random numbers that, unlike the standard distributions, are the same with every compiler.
class Dice {
 public:
  Dice(std::uint64_t seed, std::uint64_t stream) {
    std::seed_seq words{seed, seed >> 32, stream, stream >> 32};
    engine_.seed(words);
  }

  // Within [0, 1).
  float Uniform() { return static_cast<float>(engine_() >> 8) * 0x1p-24F; }
  float Uniform(float low, float high) { return low + (high - low) * Uniform(); }

  // Close to a standard normal, as the sum of four bytes is, and never beyond 3.5.
  float Normal() {
    const std::uint32_t bits = engine_();
    const std::uint32_t sum = (bits & 255) + ((bits >> 8) & 255) + ((bits >> 16) & 255) + (bits >> 24);
    return (static_cast<float>(sum) - 510) * (1 / 147.8F);
  }

 private:
  boost::random::taus88 engine_;
};

}  // namespace lookout
