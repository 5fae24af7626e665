#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "perception/inputs.hpp"

namespace lookout {

using Input = std::variant<Datagram, Cloud>;

// Whatever can be replayed. Times count from the Unix epoch where the recording has any, and never run
// backwards.
class Recording {
 public:
  virtual ~Recording() = default;

  // Valid until the next call; nothing at the end. A recording gives at least one input or throws, and its
  // first datagram is a data packet.
  virtual std::optional<Input> Next() = 0;

  [[nodiscard]] virtual double FractionRead() const = 0;

  // At the end: what the user should know of the parts that were not played.
  [[nodiscard]] virtual std::vector<std::string> Warnings() const { return {}; }
};

// A pcap or pcapng capture, a .bin cloud or a folder of them.
std::unique_ptr<Recording> OpenRecording(const std::filesystem::path& path);

}  // namespace lookout
