#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "lookout/client/keys.hpp"
#include "lookout/client/reading.hpp"

namespace lookout {

// Follows a daemon, whenever one is there, on a thread of its own. For one thread at a time.
class Client {
 public:
  // Throws std::runtime_error if `endpoint` is not one or a key cannot be used.
  explicit Client(const std::string& endpoint = "tcp://127.0.0.1:7400",
                  const std::optional<ClientKeys>& keys = std::nullopt);
  Client(Client&&) noexcept;
  Client& operator=(Client&&) noexcept;
  ~Client();

  // Never waits for the daemon.
  Reading Latest();

  // Waits until a newer snapshot comes, the last one goes stale, or `patience` is over.
  Reading Next(std::chrono::milliseconds patience = std::chrono::milliseconds(100));

 private:
  class Listener;

  std::unique_ptr<Listener> listener_;
};

}  // namespace lookout
