#pragma once

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>

namespace lookout {

// Sends to HOST:PORT from a chosen address of loopback, as a sensor with that address would.
class LoopbackSender {
 public:
  LoopbackSender(const std::string& destination, const std::string& from) : to_(Parse(destination)) {
    const sockaddr_in own = Parse(from + ":0");
    if (bind(socket_, reinterpret_cast<const sockaddr*>(&own), sizeof own) != 0) {
      throw std::runtime_error("cannot send from " + from);
    }
  }
  LoopbackSender(const LoopbackSender&) = delete;
  LoopbackSender& operator=(const LoopbackSender&) = delete;
  ~LoopbackSender() { close(socket_); }

  void Send(std::span<const std::byte> payload) const {
    sendto(socket_, payload.data(), payload.size(), 0, reinterpret_cast<const sockaddr*>(&to_), sizeof to_);
  }

 private:
  static sockaddr_in Parse(const std::string& address) {
    const std::size_t colon = address.find(':');
    return {.sin_family = AF_INET,
            .sin_port = htons(std::stoi(address.substr(colon + 1))),
            .sin_addr = {inet_addr(address.substr(0, colon).c_str())},
            .sin_zero = {}};
  }

  sockaddr_in to_;
  int socket_ = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
};

}  // namespace lookout
