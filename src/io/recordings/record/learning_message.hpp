#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "core/perception/learning_update.hpp"
#include "lookout/v1/recording.pb.h"

// Most of a model is the same from one update to the next, so each is recorded as a patch on the one before.
namespace lookout {

class LearningEncoder {
 public:
  v1::RecordedLearning Encode(const LearningUpdate& update);

 private:
  std::shared_ptr<const Model> model_;
  std::vector<std::byte> bytes_;
};

// Takes all that one encoder gave, in order.
class LearningDecoder {
 public:
  // Throws InputError if it is damaged.
  LearningUpdate Decode(const v1::RecordedLearning& message, Instant arrival);

 private:
  std::shared_ptr<const Model> model_;
  std::vector<std::byte> bytes_;
};

}  // namespace lookout
