#pragma once

#include <atomic>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <zmq.hpp>

namespace lookout {

// What happens to the connections of a socket, which must outlive it.
class SocketEvents {
 public:
  struct Event {
    std::uint16_t kind = 0;  // One ZMQ_EVENT_*.
    int descriptor = 0;      // Of a connection that was accepted or has ended.
  };

  SocketEvents(zmq::context_t& context, zmq::socket_t& watched, int kinds)
      : watched_(watched), socket_(context, zmq::socket_type::pair) {
    static std::atomic<std::uint64_t> count = 0;
    const std::string address = "inproc://events-" + std::to_string(count++);
    // Without a limit, since ZeroMQ would stop all traffic to wait for room.
    socket_.set(zmq::sockopt::rcvhwm, 0);
    if (zmq_socket_monitor(watched.handle(), address.c_str(), kinds) != 0) throw zmq::error_t();
    socket_.connect(address);
  }
  SocketEvents(const SocketEvents&) = delete;
  SocketEvents& operator=(const SocketEvents&) = delete;
  ~SocketEvents() { zmq_socket_monitor(watched_.handle(), nullptr, 0); }

  // Never waits.
  std::optional<Event> Take() {
    zmq::message_t bytes;
    if (!socket_.recv(bytes, zmq::recv_flags::dontwait)) return std::nullopt;
    Event event;
    std::memcpy(&event.kind, bytes.data(), sizeof event.kind);
    std::memcpy(&event.descriptor, bytes.data<char>() + sizeof event.kind, sizeof event.descriptor);
    static_cast<void>(socket_.recv(bytes));  // The address.
    return event;
  }

  [[nodiscard]] zmq::pollitem_t PollItem() { return {socket_.handle(), 0, ZMQ_POLLIN, 0}; }

 private:
  zmq::socket_t& watched_;
  zmq::socket_t socket_;
};

}  // namespace lookout
