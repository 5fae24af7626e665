#include "wire/bind.hpp"

#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "base/input_error.hpp"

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

}  // namespace

std::string Bind(zmq::socket_t& socket, const std::string& endpoint, std::string_view purpose) {
  const auto refusal = [&](std::string_view why) {
    return InputError(fmt::format("cannot {} on {}: {}", purpose, endpoint, why));
  };
  if (const char* why = WhyNotTakeOver(endpoint)) throw refusal(why);
  try {
    socket.bind(endpoint);
  } catch (const zmq::error_t& error) {
    throw refusal(error.num() == ENODEV ? "this computer has no such address; give it in numbers"
                                        : error.what());
  }
  return socket.get(zmq::sockopt::last_endpoint);
}

}  // namespace lookout
