#include "io/wire/authenticator.hpp"

#include <pthread.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <iterator>
#include <utility>
#include <vector>
#include <zmq_addon.hpp>

namespace lookout {

Authenticator::Authenticator(zmq::context_t& context, zmq::socket_t& door, std::set<std::string> peers,
                             std::size_t max_connections)
    : context_(context),
      door_(door),
      peers_(std::move(peers)),
      max_connections_(max_connections),
      requests_(context, zmq::socket_type::rep),
      events_(context, door, ZMQ_EVENT_ACCEPTED | ZMQ_EVENT_DISCONNECTED) {
  requests_.set(zmq::sockopt::linger, 0);
  requests_.bind("inproc://zeromq.zap.01");
  // Also without keys. It shuts out ZMTP 1.0, which has no greeting: a web page's request would pass for it,
  // and the body for messages.
  door.set(zmq::sockopt::zap_domain, "lookout");
  thread_ = std::jthread([this] { Run(); });
}

Authenticator::~Authenticator() {
  zmq_socket_monitor(door_.handle(), nullptr, 0);
  context_.shutdown();
}

void Authenticator::Run() {
  pthread_setname_np(pthread_self(), "authenticator");
  std::array items{events_.PollItem(), zmq::pollitem_t{requests_.handle(), 0, ZMQ_POLLIN, 0}};
  for (;;) {
    try {
      zmq::poll(items);
      while (const auto event = events_.Take()) Count(*event);
      Answer();
    } catch (const zmq::error_t& error) {
      if (error.num() == ETERM) return;
      if (error.num() != EINTR) throw;
    }
  }
}

void Authenticator::Count(const SocketEvents::Event& event) {
  if (event.kind == ZMQ_EVENT_DISCONNECTED) {
    connections_.erase(event.descriptor);
  } else if (connections_.size() < max_connections_) {
    connections_.insert(event.descriptor);
  } else {
    HangUp(event.descriptor);
  }
}

void Authenticator::Answer() {
  constexpr std::size_t kIdPart = 1;
  constexpr std::size_t kKeyPart = 6;
  std::vector<zmq::message_t> request;
  if (!zmq::recv_multipart(requests_, std::back_inserter(request), zmq::recv_flags::dontwait)) return;
  std::array<char, 41> key{};
  if (request.size() > kKeyPart && request[kKeyPart].size() == 32)
    zmq_z85_encode(key.data(), request[kKeyPart].data<std::uint8_t>(), request[kKeyPart].size());
  const bool is_admitted = peers_.empty() || peers_.contains(key.data());
  // The version, the request's id, the status, its text, a user and metadata.
  const std::array<zmq::const_buffer, 6> reply{zmq::str_buffer("1.0"),
                                               {request[kIdPart].data(), request[kIdPart].size()},
                                               zmq::str_buffer(is_admitted ? "200" : "400")};
  zmq::send_multipart(requests_, reply);
}

void HangUp(int descriptor) {
  // The number may have been used again since. At worst, that makes another peer connect anew.
  int type = 0;
  socklen_t size = sizeof type;
  if (getsockopt(descriptor, SOL_SOCKET, SO_TYPE, &type, &size) == 0 && type == SOCK_STREAM)
    shutdown(descriptor, SHUT_RDWR);
}

}  // namespace lookout
