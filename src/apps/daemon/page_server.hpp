#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <thread>

#include "core/base/time.hpp"
#include "io/host/address.hpp"

namespace lookout {

// Answers HTTP's GET /metrics on a thread of its own, one request to a connection.
class PageServer {
 public:
  static constexpr std::size_t kMostRequestBytes = 8192;
  static constexpr std::size_t kMostConnections = 16;  // One more closes the oldest.
  static constexpr Duration kLongestConnection = std::chrono::seconds(5);

  // Throws InputError if the address cannot be bound. `page` is called on the server's thread.
  PageServer(const HostAndPort& address, std::function<std::string()> page);
  ~PageServer();

  // With the port that was chosen, if 0 was asked for.
  [[nodiscard]] const std::string& url() const { return url_; }

 private:
  class Listener;

  std::unique_ptr<Listener> listener_;
  std::string url_;
  std::jthread thread_;
};

}  // namespace lookout
