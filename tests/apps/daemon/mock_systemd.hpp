#pragma once

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/eventually.hpp"
#include "support/scratch_folder.hpp"

namespace lookout {

// The listening end of sd_notify(3).
class MockSystemd {
 public:
  MockSystemd() {
    sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
    path().copy(address.sun_path, sizeof address.sun_path - 1);
    if (bind(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
      throw std::runtime_error("cannot bind " + path());
  }
  ~MockSystemd() { Leave(); }

  // Nobody then waits for it to read.
  void Leave() { close(std::exchange(socket_, -1)); }

  [[nodiscard]] std::string path() const { return folder_.path() / "notify"; }

  // A command that runs the daemon under it.
  [[nodiscard]] std::vector<std::string> Daemon() const {
    return {"env", "NOTIFY_SOCKET=" + path(), "WATCHDOG_USEC=400000", LOOKOUT_DAEMON};
  }

  [[nodiscard]] std::optional<std::string> Next() const {
    std::array<char, 4096> notice{};
    const ssize_t size = recv(socket_, notice.data(), notice.size(), MSG_DONTWAIT);
    return size < 0 ? std::nullopt : std::optional(std::string(notice.data(), size));
  }

  // The kernel holds only a few, and then the sender waits.
  void DropNotices() const {
    while (Next()) {
    }
  }

  // Passes over the notices before one that has `text`.
  [[nodiscard]] bool Hears(std::string_view text) const {
    return Eventually([&] { return Next().value_or("").find(text) != std::string::npos; });
  }

 private:
  ScratchFolder folder_;
  int socket_ = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
};

}  // namespace lookout
