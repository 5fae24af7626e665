#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "io/wire/bound_socket.hpp"

namespace lookout {

// A ZeroMQ SUB socket that other programs connect to, for one thread at a time.
class Inlet {
 public:
  // Throws as BoundSocket does.
  Inlet(const std::string& endpoint, const KeyOptions& keys, std::string_view purpose,
        std::int64_t max_message_bytes);

  // Nothing if none came in time, and an empty message for one that cannot be read.
  template <typename Message>
  std::optional<Message> Receive(std::chrono::milliseconds patience) {
    zmq::message_t bytes;
    if (!ReceiveBytes(patience, bytes)) return std::nullopt;
    Message message;
    if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) message.Clear();
    return message;
  }

  // With the port that was chosen, if 0 was asked for.
  [[nodiscard]] const std::string& endpoint() const { return socket_.endpoint(); }

 private:
  bool ReceiveBytes(std::chrono::milliseconds patience, zmq::message_t& bytes);

  BoundSocket socket_;
};

}  // namespace lookout
