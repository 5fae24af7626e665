#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace lookout {

constexpr std::size_t WordsFor(std::size_t bits) { return (bits + 63) / 64; }

// Visits the number of each bit that is set, in rising order.
void ForEachIndex(std::span<const std::uint64_t> words, const auto& use) {
  std::size_t first = 0;
  for (std::uint64_t word : words) {
    for (; word != 0; word &= word - 1) use(first + static_cast<unsigned>(std::countr_zero(word)));
    first += 64;
  }
}

}  // namespace lookout
