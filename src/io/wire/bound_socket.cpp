#include "io/wire/bound_socket.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <set>
#include <utility>

#include "core/base/input_error.hpp"
#include "io/host/address.hpp"
#include "io/wire/authenticator.hpp"
#include "lookout/client/keys.hpp"

namespace lookout {
namespace {

bool IsAnswered(const std::string& socket_path) {
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  socket_path.copy(address.sun_path, sizeof address.sun_path - 1);
  const int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  const bool refused = connect(probe, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 &&
                       errno == ECONNREFUSED;
  close(probe);
  return !refused;
}

// ZeroMQ deletes whatever is at an ipc path. That is right only for the socket that a dead process left.
const char* WhyNotTakeOver(const std::string& endpoint) {
  constexpr std::string_view kScheme = "ipc://";
  if (!endpoint.starts_with(kScheme)) return nullptr;
  const std::string path = endpoint.substr(kScheme.size());
  std::error_code left_to_bind;
  const std::filesystem::file_status status = std::filesystem::symlink_status(path, left_to_bind);
  if (!exists(status)) return nullptr;
  if (!is_socket(status)) return "a file that is not a socket is in the way";
  return IsAnswered(path) ? zmq_strerror(EADDRINUSE) : nullptr;
}

void Limit(zmq::socket_t& socket, const BoundSocket::Limits& limits) {
  // A peer that never greets, or has lost power, gives up its place among the connections.
  constexpr int kHandshakeMs = 2000;
  constexpr int kProbeSeconds = 5;
  socket.set(zmq::sockopt::handshake_ivl, kHandshakeMs);
  socket.set(zmq::sockopt::tcp_keepalive, 1);
  socket.set(zmq::sockopt::tcp_keepalive_idle, kProbeSeconds);
  socket.set(zmq::sockopt::tcp_keepalive_intvl, kProbeSeconds);
  socket.set(zmq::sockopt::linger, 0);
  socket.set(zmq::sockopt::maxmsgsize, limits.inbound_message_bytes);
  socket.set(zmq::sockopt::rcvhwm, limits.queued_messages);
  socket.set(zmq::sockopt::sndhwm, limits.queued_messages);
}

}  // namespace

bool IsLocalEndpoint(const std::string& endpoint) {
  constexpr std::string_view kTcp = "tcp://";
  if (!endpoint.starts_with(kTcp)) return endpoint.starts_with("ipc://");
  const std::optional<HostAndPort> parts = SplitHostAndPort(std::string_view(endpoint).substr(kTcp.size()));
  if (!parts) return false;
  in_addr address{};
  if (inet_pton(AF_INET, parts->host.c_str(), &address) != 1) return parts->host == "[::1]";
  return ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

BoundSocket::BoundSocket(zmq::socket_type type, const std::string& endpoint, const KeyOptions& keys,
                         std::string_view purpose, const Limits& limits)
    : socket_(context_, type) {
  const auto refusal = [&](std::string_view why) {
    return InputError(fmt::format("cannot {} on {}: {}", purpose, endpoint, why));
  };
  Limit(socket_, limits);
  std::set<std::string> peers;
  if (!IsLocalEndpoint(endpoint)) {
    if (keys.secret.empty() || keys.peers.empty()) {
      throw refusal(
          "other computers may reach that, so it needs keys. Run `lookout keys new NAME` here and for each "
          "peer, and set keys.secret and keys.peers. For this computer alone, use 127.0.0.1");
    }
    socket_.set(zmq::sockopt::curve_server, true);
    socket_.set(zmq::sockopt::curve_secretkey, ReadSecretKey(keys.secret).secret_key);
    for (const std::filesystem::path& peer : keys.peers) peers.insert(ReadPublicKey(peer));
  }
  authenticator_ = std::make_unique<Authenticator>(context_, socket_, std::move(peers), limits.connections);
  if (const char* why = WhyNotTakeOver(endpoint)) throw refusal(why);
  try {
    socket_.set(zmq::sockopt::ipv6, endpoint.starts_with("tcp://["));
    socket_.bind(endpoint);
  } catch (const zmq::error_t& error) {
    throw refusal(error.num() == ENODEV ? "this computer has no such address; give it in numbers"
                                        : error.what());
  }
  endpoint_ = socket_.get(zmq::sockopt::last_endpoint);
}

BoundSocket::~BoundSocket() = default;

}  // namespace lookout
