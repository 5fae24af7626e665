#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "lookout/client/keys.hpp"
#include "lookout/v1/stream.pb.h"

namespace lookout {

// Of a daemon that publishes its snapshots on `endpoint`: the same address with another port or path.
std::string StreamEndpoint(const std::string& endpoint, std::uint16_t port);

// One subscription to a daemon's sensor stream.
class StreamTap {
 public:
  // Throws InputError if `endpoint` is not one.
  StreamTap(const std::string& endpoint, const std::optional<ClientKeys>& keys);
  ~StreamTap();

  // Nothing if none came in time, or it could not be read.
  std::optional<v1::SensorStream> Receive(std::chrono::milliseconds patience);

  // Then only a new one helps.
  [[nodiscard]] bool HasFailed() const;

 private:
  struct Link;
  std::unique_ptr<Link> link_;
};

}  // namespace lookout
