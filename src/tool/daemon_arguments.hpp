#pragma once

#include <CLI/CLI.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "lookout/client/keys.hpp"

namespace lookout {

// The options of every command that may follow a daemon on another computer. It must stay in place until they
// are parsed.
class KeyArguments {
 public:
  void AddTo(CLI::App& command) {
    CLI::Option* secret = command.add_option("--secret", keys_.secret, "This computer's secret key");
    CLI::Option* daemon = command.add_option("--daemon-key", keys_.daemon, "The daemon's public key");
    secret->type_name("FILE")->needs(daemon);
    daemon->type_name("FILE")->needs(secret);
  }

  [[nodiscard]] std::optional<ClientKeys> Get() const {
    return keys_.secret.empty() ? std::nullopt : std::optional(keys_);
  }

 private:
  ClientKeys keys_;
};

// Where this computer reaches a daemon that is configured to publish on `endpoint`.
inline std::string LocalEndpoint(const std::string& endpoint) {
  const bool is_any = endpoint.starts_with("tcp://*:") || endpoint.starts_with("tcp://0.0.0.0:");
  return is_any ? "tcp://127.0.0.1" + endpoint.substr(endpoint.rfind(':')) : endpoint;
}

}  // namespace lookout
