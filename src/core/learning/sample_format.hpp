#pragma once

#include <span>
#include <vector>

#include "core/base/model_bytes.hpp"
#include "core/classification/sample.hpp"

namespace lookout {

// Only the shape features are kept, by name and at half precision.
void AppendSamples(std::vector<std::byte>& bytes, std::span<const Sample> samples);
std::vector<Sample> ReadSamples(ModelReader& reader);

// A file of samples alone. Both that read throw InputError.
std::vector<std::byte> SerialiseSamples(std::span<const Sample> samples);
std::vector<Sample> ParseSamples(std::span<const std::byte> bytes);

}  // namespace lookout
