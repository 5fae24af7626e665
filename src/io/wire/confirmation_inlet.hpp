#pragma once

#include <optional>
#include <string>

#include "io/wire/bound_socket.hpp"
#include "lookout/v1/confirmation.pb.h"

namespace lookout {

// A ZeroMQ REP socket for confirmations, for one thread at a time. It never waits.
class ConfirmationInlet {
 public:
  // Of other computers it admits only `keys.confirmers`. Throws as BoundSocket does.
  explicit ConfirmationInlet(const std::string& endpoint, const KeyOptions& keys = {});

  // An empty request for one that cannot be read. Each must be answered before the next call.
  std::optional<v1::ConfirmRequest> Receive();
  void Answer(const v1::ConfirmAnswer& answer);

  // With the port that was chosen, if 0 was asked for.
  [[nodiscard]] const std::string& endpoint() const { return socket_.endpoint(); }

 private:
  BoundSocket socket_;
};

}  // namespace lookout
