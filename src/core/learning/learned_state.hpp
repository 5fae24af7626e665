#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/classification/sample.hpp"
#include "core/prediction/path_model.hpp"

namespace lookout {

class Model;

// Samples from one site, so that learning can go on there.
struct SiteMemory {
  std::uint32_t site = 0;
  std::vector<Sample> learned{};
  std::vector<Sample> held_out{};
};

// All that learning keeps from one run to the next.
struct LearnedState {
  std::shared_ptr<const Model> model;  // Null for the built-in one.
  std::vector<SiteMemory> sites{};
};

// A model that knows nothing and calls everything unknown, to learn from.
std::shared_ptr<const Model> BlankModel();

// Learned path weights are a model's trailer. A model that has none, or is null, gives the built-in ones.
PathWeights PathWeightsOf(const Model* model);
std::vector<float> ToTrailer(const PathWeights& weights);

// The file format of docs/models.md.
std::vector<std::byte> SerialiseLearnedState(const LearnedState& learned_state);

// Also takes a model file. Throws InputError as ParseModel does.
LearnedState ParseLearnedState(std::span<const std::byte> bytes);

}  // namespace lookout
