#pragma once

#include <cstdint>

#include "lab/simulation/scene.hpp"

namespace lookout {

enum class SiteStyle : std::uint8_t {
  kHall,   // Furniture and people as the built-in model knows them, seen from 1 m up.
  kPlant,  // Drums, bottles and coat stands among workers in gowns, seen from a tilted mast.
};

// A robot on its rounds in a busy building. Each style has its own few types of fixtures; the seed decides
// where they stand and who walks among them. Some people pause, and some never move.
Scene SiteScene(SiteStyle style, std::uint64_t seed);

}  // namespace lookout
