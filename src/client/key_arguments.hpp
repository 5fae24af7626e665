#pragma once

#include <CLI/CLI.hpp>
#include <optional>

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

}  // namespace lookout
