#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <vector>

#include "pilot/navigation/layers.hpp"

namespace lookout {

// All that training makes.
struct Policy {
  Weights value;
  Weights social;
};

// The file format of docs/pilot.md.
std::vector<std::byte> SerialisePolicy(const Policy& policy);

// These throw InputError if it is no policy, is damaged, or comes from a newer release.
Policy ParsePolicy(std::span<const std::byte> bytes);
Policy ReadPolicy(const std::filesystem::path& file);

// What `lookout train pilot` makes with its defaults.
Policy BuiltInPolicy();

}  // namespace lookout
