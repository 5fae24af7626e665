#pragma once

#include <array>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "io/wire/tcp_peer.hpp"

namespace lookout {

// Passes TCP connections on to an endpoint of loopback.
class Relay {
 public:
  explicit Relay(std::string target) : target_(std::move(target)) {
    sockaddr_in address = LoopbackAddress(0);
    socklen_t size = sizeof address;
    auto* const generic = reinterpret_cast<sockaddr*>(&address);
    if (bind(listener_, generic, size) != 0 || listen(listener_, 8) != 0 ||
        getsockname(listener_, generic, &size) != 0)
      throw std::runtime_error("cannot relay");
    endpoint = "tcp://127.0.0.1:" + std::to_string(ntohs(address.sin_port));
    thread_ = std::jthread([this](const std::stop_token& stop) {
      for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(1))) Pass();
    });
  }
  ~Relay() {
    thread_ = {};
    for (const int descriptor : opened_) close(descriptor);
  }

  // As a power cut does: the connections so far go dead without closing. New ones reach `target`.
  void FreezeAndTurnTo(std::string target) {
    const std::scoped_lock lock(mutex_);
    ways_.clear();
    target_ = std::move(target);
  }

  std::string endpoint;

 private:
  void Pass() {
    const std::scoped_lock lock(mutex_);
    if (const int near = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC); near >= 0) {
      const int far = ConnectTo(target_);
      ways_.insert(ways_.end(), {{near, far}, {far, near}});
      opened_.insert(opened_.end(), {near, far});
    }
    std::array<char, 4096> bytes{};
    for (const auto& [from, to] : ways_) {
      const ssize_t size = recv(from, bytes.data(), bytes.size(), MSG_DONTWAIT);
      if (size > 0) send(to, bytes.data(), size, MSG_NOSIGNAL | MSG_DONTWAIT);
    }
  }

  int listener_ = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  std::vector<int> opened_{listener_};
  std::mutex mutex_;
  std::string target_;
  std::vector<std::pair<int, int>> ways_;
  std::jthread thread_;
};

}  // namespace lookout
