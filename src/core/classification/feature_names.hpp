#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/model_bytes.hpp"

// Stored files name the features that they use, so that they open wherever those exist.
namespace lookout {

void AppendFeatureNames(std::vector<std::byte>& bytes, std::span<const std::uint16_t> features);

// Where each feature that the file names lies in this release's Features. Throws InputError.
std::vector<std::uint16_t> ReadFeaturePlaces(ModelReader& reader);

}  // namespace lookout
