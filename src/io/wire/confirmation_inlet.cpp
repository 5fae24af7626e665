#include "io/wire/confirmation_inlet.hpp"

#include <fmt/format.h>

#include "core/base/input_error.hpp"

namespace lookout {
namespace {

// A request takes about 20 bytes, and CURVE's greeting under 1 KiB.
constexpr BoundSocket::Limits kConfirmationLimits{
    .connections = 32, .inbound_message_bytes = 1024, .queued_messages = 1};

KeyOptions OfConfirmersAlone(const std::string& endpoint, const KeyOptions& keys) {
  if (!IsLocalEndpoint(endpoint) && (keys.secret.empty() || keys.confirmers.empty())) {
    throw InputError(fmt::format(
        "cannot take confirmations on {}: other computers may reach that, so it needs keys.secret and "
        "keys.confirmers. This computer needs no confirm.endpoint",
        endpoint));
  }
  return {.secret = keys.secret, .peers = keys.confirmers};
}

}  // namespace

ConfirmationInlet::ConfirmationInlet(const std::string& endpoint, const KeyOptions& keys)
    : socket_(zmq::socket_type::rep, endpoint, OfConfirmersAlone(endpoint, keys), "take confirmations",
              kConfirmationLimits) {}

std::optional<v1::ConfirmRequest> ConfirmationInlet::Receive() {
  zmq::message_t bytes;
  const auto receive = [&] { return zmq_msg_recv(bytes.handle(), socket_->handle(), ZMQ_DONTWAIT) >= 0; };
  if (!receive()) return std::nullopt;
  v1::ConfirmRequest request;
  if (bytes.more() || !request.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) request.Clear();
  // No answer can be sent before the last part is read.
  while (bytes.more() && receive()) {
  }
  return request;
}

void ConfirmationInlet::Answer(const v1::ConfirmAnswer& answer) {
  const std::string bytes = answer.SerializeAsString();
  zmq_send(socket_->handle(), bytes.data(), bytes.size(), ZMQ_DONTWAIT);  // The asker may have left.
}

}  // namespace lookout
