#pragma once

#include <cstdint>

namespace lookout {

enum class Method : std::uint8_t { kForest, kSvm };

}  // namespace lookout
