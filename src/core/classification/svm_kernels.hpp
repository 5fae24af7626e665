#pragma once

#include <cstddef>
#include <span>

namespace lookout {

constexpr std::size_t kVectorsPerBlock = 32;

// Adds weight x exp(-gamma |point - vector|^2) of every vector to each sum. A block holds the first
// coordinate of all its vectors, then the second, and so on, and then likewise their weights in each sum.
void SumKernels(std::span<const float> point, float gamma, std::span<const float> blocks,
                std::span<float> sums);

}  // namespace lookout
