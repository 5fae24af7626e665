#pragma once

#include <google/protobuf/message_lite.h>

#include <memory>

#include "lookout/client/connection.hpp"

namespace lookout {

// Sends messages to an endpoint that another program has bound, whenever one is there.
class Sender {
 public:
  // Throws InputError if the endpoint is not one.
  explicit Sender(Destination destination);

  // Never waits. While nobody is connected, it drops the message and returns false.
  bool Send(const google::protobuf::MessageLite& message);

 private:
  void Open();

  Destination destination_;
  zmq::context_t context_;
  std::unique_ptr<Connection> connection_;
};

}  // namespace lookout
