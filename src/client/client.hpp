#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "lookout/client/keys.hpp"
#include "lookout/client/reading.hpp"
#include "lookout/v1/confirmation.pb.h"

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

  // Tells the daemon that somebody has looked, and that what its lidars cannot see around the vehicle is
  // empty. Waits for the answer, 4 s at most; none is taken later. From another computer, name the daemon's
  // `confirm.endpoint`.
  [[nodiscard]] v1::ConfirmAnswer Confirm(const std::string& confirm_endpoint = "");

 private:
  class Listener;

  std::unique_ptr<Listener> listener_;
};

}  // namespace lookout
