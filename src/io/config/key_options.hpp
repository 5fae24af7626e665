#pragma once

#include <filesystem>
#include <vector>

namespace lookout {

// CURVE keys, for endpoints that other machines can reach. The files are read only by the daemon, so that
// no recording holds a secret.
struct KeyOptions {
  std::filesystem::path secret;                     // The daemon's own. Empty for none.
  std::vector<std::filesystem::path> peers;         // The public keys of those who may connect.
  std::vector<std::filesystem::path> confirmers{};  // Of those who may confirm, and read the snapshots.
};

}  // namespace lookout
