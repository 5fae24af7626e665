#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "core/classification/model.hpp"

namespace lookout {

// It calls everything that may have a kind by this one. Different `votes` give different checksums.
inline std::shared_ptr<const Model> ModelThatSays(Kind kind, std::uint8_t votes = 255) {
  Forest::Votes leaf{};
  leaf[static_cast<std::size_t>(kind)] = votes;
  Forest forest(1);
  forest.MakeLeaf(0, leaf);
  return std::make_shared<Model>(forest);
}

inline std::string_view AsText(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace lookout
