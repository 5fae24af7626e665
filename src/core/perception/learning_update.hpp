#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "core/base/time.hpp"
#include "core/learning/progress.hpp"

namespace lookout {

class Model;

struct ModelName {
  std::uint32_t generation = 0;  // That it has, or will have, in the state folder. 0 for the built-in one.
  std::uint32_t checksum = 0;    // The same on every robot that has this model.

  // "built-in", or as in "12-9f3a01bc", which a string holds without allocating.
  [[nodiscard]] std::string Text() const;

  bool operator==(const ModelName&) const = default;
};

enum class LearningState : std::uint8_t { kOff, kLearning, kResting, kFrozen, kFailed };
enum class SavingState : std::uint8_t { kOff, kOk, kFailed };

struct LearningStatus {
  ModelName model{};
  LearningState state = LearningState::kOff;
  SavingState saving = SavingState::kOff;
  bool is_fallback = false;  // A later stored model could not be used.
  LearningProgress progress{};

  bool operator==(const LearningStatus&) const = default;
};

// The model to use from now on, and what to say of it. Whoever gives one to Perception keeps a share of the
// model for as long as others hold any, so that it is not freed on the scan path.
struct LearningUpdate {
  std::shared_ptr<const Model> model;  // Never null.
  LearningStatus status{};
  Instant arrival{};
};

}  // namespace lookout
