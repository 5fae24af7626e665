#pragma once

#include <filesystem>
#include <string>

namespace lookout {

// CURVE keys are 40 characters of Z85. Their files are ZeroMQ certificates, as `lookout keys new` makes them.
// Everything here throws a std::runtime_error that names the file and never shows a secret.
struct KeyPair {
  std::string public_key;
  std::string secret_key;
};

// Refuses a file that every user may read.
KeyPair ReadSecretKey(const std::filesystem::path& file);

// Refuses a file that holds a secret, which should never have left its computer.
std::string ReadPublicKey(const std::filesystem::path& file);

// What a client needs for a daemon that other computers can reach.
struct ClientKeys {
  std::filesystem::path secret;  // Its own, whose public key the daemon has among `keys.peers`.
  std::filesystem::path daemon;  // The daemon's public key.
};

}  // namespace lookout
