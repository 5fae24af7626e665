#include "wire/publisher.hpp"

#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <string_view>

#include "base/input_error.hpp"

namespace lookout {
namespace {

// Held for a subscriber that has stopped reading, beyond what the kernel holds.
constexpr int kMaxQueuedMessages = 8;

// Subscribers send nothing but their subscription.
constexpr std::int64_t kMaxInboundBytes = 1024;

[[noreturn]] void RefuseEndpoint(std::string_view endpoint, std::string_view why) {
  throw InputError(fmt::format("cannot publish on {}: {}", endpoint, why));
}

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
void RefuseTakeover(const std::string& endpoint) {
  constexpr std::string_view kScheme = "ipc://";
  if (!endpoint.starts_with(kScheme)) return;
  const std::string path = endpoint.substr(kScheme.size());
  std::error_code left_to_bind;
  const std::filesystem::file_status status = std::filesystem::symlink_status(path, left_to_bind);
  if (!exists(status)) return;
  if (!is_socket(status)) RefuseEndpoint(endpoint, "a file that is not a socket is in the way");
  if (IsAnswered(path)) RefuseEndpoint(endpoint, zmq_strerror(EADDRINUSE));
}

}  // namespace

Publisher::Publisher(const std::string& endpoint) {
  socket_.set(zmq::sockopt::linger, 0);
  socket_.set(zmq::sockopt::sndhwm, kMaxQueuedMessages);
  socket_.set(zmq::sockopt::maxmsgsize, kMaxInboundBytes);
  RefuseTakeover(endpoint);
  try {
    socket_.bind(endpoint);
  } catch (const zmq::error_t& error) {
    RefuseEndpoint(endpoint, error.num() == ENODEV ? "this computer has no such address; give it in numbers"
                                                   : error.what());
  }
  endpoint_ = socket_.get(zmq::sockopt::last_endpoint);
}

void Publisher::Send(std::span<const std::byte> message) {
  socket_.send(zmq::const_buffer(message.data(), message.size()), zmq::send_flags::dontwait);
}

}  // namespace lookout
