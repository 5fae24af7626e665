#include "io/wire/publisher.hpp"

#include "io/host/address.hpp"
#include "io/wire/authenticator.hpp"

namespace lookout {
namespace {

// Subscribers send nothing but their greeting and subscription. The queue is what is held for one that has
// stopped reading, beyond what the kernel holds.
constexpr BoundSocket::Limits kPublisherLimits{
    .connections = 200, .inbound_message_bytes = 1024, .queued_messages = 8};

}  // namespace

Publisher::Publisher(const std::string& endpoint, const KeyOptions& keys, std::string_view purpose)
    : socket_(zmq::socket_type::xpub, endpoint, keys, purpose, kPublisherLimits) {}

std::uint16_t Publisher::port() const {
  return endpoint().starts_with("tcp://") ? SplitHostAndPort(endpoint()).value_or(HostAndPort{}).port : 0;
}

bool Publisher::IsHeard() {
  // ZeroMQ tells of a topic's first subscriber with a 1 before the topic, and of its last one's leaving with
  // a 0. It would keep any number of topics, and there are none here, so whoever names one is sent away.
  zmq::message_t notice;
  while (zmq_msg_recv(notice.handle(), socket_->handle(), ZMQ_DONTWAIT) >= 0) {
    if (notice.size() == 1) {
      is_heard_ = *notice.data<char>() != 0;
    } else if (const int sender = zmq_msg_get(notice.handle(), ZMQ_SRCFD); sender >= 0) {
      HangUp(sender);
    }
  }
  return is_heard_;
}

void Publisher::Send(std::span<const std::byte> message) {
  IsHeard();
  socket_->send(zmq::const_buffer(message.data(), message.size()), zmq::send_flags::dontwait);
}

}  // namespace lookout
