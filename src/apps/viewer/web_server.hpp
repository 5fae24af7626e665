#pragma once

#include <memory>
#include <string>

#include "apps/viewer/board.hpp"
#include "io/host/address.hpp"

namespace lookout {

// Serves the page, and sends it a board's frames over a WebSocket. A page gets a frame only when it has asked
// for one, and then the newest.
class WebServer {
 public:
  // Throws InputError if the address cannot be bound.
  WebServer(const HostAndPort& address, Board& board);
  ~WebServer();

  // Until Stop(), SIGINT or SIGTERM.
  void Run();
  void Stop();

  // With the port that was chosen, if 0 was asked for.
  [[nodiscard]] std::string url() const;
  [[nodiscard]] bool is_local() const;

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace lookout
