#pragma once

#include <compare>
#include <cstdint>
#include <string_view>
#include <vector>

#include "io/config/config.hpp"

namespace lookout {

// A lidar's packets that were heard somewhere.
struct StrayPackets {
  std::uint32_t sender = 0;
  std::uint16_t port = 0;
  bool are_data = false;  // Else position or IMU packets.
  std::string_view maker{};

  auto operator<=>(const StrayPackets&) const = default;
};

// Listens for a second on the free ports near `listen` and on the sensors' usual ones and, where this user
// may capture, to all that reaches the computer. The nearest port comes first.
std::vector<StrayPackets> FindStrayPackets(const ListenAddress& listen);

}  // namespace lookout
