#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "core/base/time.hpp"
#include "core/perception/learning_update.hpp"

namespace lookout {

// One serialised message on its way to a recording.
struct RecordEntry {
  // The first three are a RecordedInput.
  enum class Type : std::uint8_t { kInput, kLearning, kZones, kFrame, kSnapshot };

  Type type = Type::kInput;
  Instant time;
  std::string message;

  // With kLearning. It is not yet in the message, because it is written as a patch on the one before it.
  std::shared_ptr<const LearningUpdate> learning{};

  // With an input, now and then: the map as it stood just before it. A file can begin there.
  std::string map_before{};
};

}  // namespace lookout
