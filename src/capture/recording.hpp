#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "config/config.hpp"
#include "motion/external_odometry.hpp"
#include "perception/inputs.hpp"

namespace lookout {

// A call of `Perception::Tick`.
struct ClockTick {
  Instant now;
};

using Input = std::variant<Datagram, Cloud, OdometrySample, ClockTick>;

// Whatever can be replayed. Times count from the Unix epoch where the recording has any, and never run
// backwards.
class Recording {
 public:
  virtual ~Recording() = default;

  // Valid until the next call; nothing at the end. A recording gives at least one input or throws.
  virtual std::optional<Input> Next() = 0;

  [[nodiscard]] virtual double FractionRead() const = 0;

  // Whether it gives every tick that there was, so that none is to be made up.
  [[nodiscard]] virtual bool HasOwnTicks() const { return false; }

  // At the end: what the user should know of the parts that were not played.
  [[nodiscard]] virtual std::vector<std::string> Warnings() const { return {}; }
};

// Any input that docs/inputs.md lists. `config` says which of its lidars are played, and whether its poses
// are.
std::unique_ptr<Recording> OpenRecording(const std::filesystem::path& path, const Config& config = {});

}  // namespace lookout
