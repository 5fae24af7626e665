#pragma once

#include <algorithm>
#include <array>
#include <random>
#include <span>
#include <vector>

#include "core/classification/sample.hpp"

namespace lookout {

// A bounded choice of samples that favours the recent. Each kind has its own room, and so have the unknown
// things of a person's size, which are few among walls and hedges and teach the most.
class SampleStore {
 public:
  static constexpr std::size_t kShelves = kKindCount + 1;

  explicit SampleStore(std::size_t room_per_shelf) : room_per_shelf_(room_per_shelf) {}

  void Add(const Sample& sample, std::mt19937_64& random);
  void Add(std::span<const Sample> samples, std::mt19937_64& random) {
    for (const Sample& sample : samples) Add(sample, random);
  }

  // Appends up to `count` from each shelf.
  void Draw(std::size_t count, std::mt19937_64& random, std::vector<Sample>& drawn) const;

  [[nodiscard]] std::vector<Sample> All() const;
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::size_t CountOf(Kind kind) const;
  [[nodiscard]] std::size_t KindsWith(std::size_t least_count) const;
  void Thin(std::size_t count_per_shelf, std::mt19937_64& random);
  void Clear() { shelves_ = {}; }

 private:
  std::size_t room_per_shelf_;
  std::array<std::vector<Sample>, kShelves> shelves_;
};

}  // namespace lookout
