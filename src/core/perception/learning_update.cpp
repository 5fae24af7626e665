#include "core/perception/learning_update.hpp"

#include <array>
#include <cstdio>

namespace lookout {

std::string ModelName::Text() const {
  if (generation == 0) return "built-in";
  std::array<char, sizeof "4294967295-ffffffff"> text{};
  std::snprintf(text.data(), text.size(), "%u-%08x", generation, checksum);
  return text.data();
}

}  // namespace lookout
