#pragma once

#include "core/base/time.hpp"
#include "lab/simulation/scene.hpp"

namespace lookout {

// People who criss-cross a walled square within 15 m of a VLP-16, turn, and sometimes stop. For `length`,
// they keep out of each other's way as far as there is room.
Scene CrowdScene(int people, Duration length, std::uint64_t seed);

}  // namespace lookout
