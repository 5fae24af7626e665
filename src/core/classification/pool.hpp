#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/base/kind.hpp"
#include "core/classification/forest.hpp"

namespace lookout {

class Model;

// What was learned at one site.
struct Expert {
  std::uint32_t site = 0;
  std::shared_ptr<const Model> model;  // No pool.

  // Tells what it has been taught about from everything else, on which it keeps quiet.
  static constexpr Kind kFamiliar = Kind::kPedestrian;
  std::shared_ptr<const Forest> familiarity;
  float least_familiarity = 0;

  // By kind: how well it, and the base beside it, have lately foretold that site's labels. Its own is
  // zero for a kind that it was never taught, and what the base takes for that kind it leaves alone.
  KindProbabilities weights{0.5F, 0.5F, 0.5F, 0.5F};
  KindProbabilities base_weights{0.5F, 0.5F, 0.5F, 0.5F};

  [[nodiscard]] float Familiarity(const Features& features) const {
    return familiarity->Predict(features)[static_cast<std::size_t>(kFamiliar)];
  }
};

// A model that never changes, and experts that outvote it on what they know.
struct Pool {
  static constexpr std::size_t kMaxExperts = 8;

  std::shared_ptr<const Model> base;  // No pool. Without one, all that no expert knows is unknown.
  std::vector<Expert> experts{};

  // Asks the base and at most two experts, however many there are.
  [[nodiscard]] KindProbabilities Predict(const Features& features) const {
    return Vote(features, BaseAnswer(features));
  }

  [[nodiscard]] KindProbabilities BaseAnswer(const Features& features) const;
  [[nodiscard]] KindProbabilities Vote(const Features& features, const KindProbabilities& base_answer) const;

  // One at least of each group in use.
  [[nodiscard]] std::vector<std::uint16_t> FeaturesInUse() const;
};

}  // namespace lookout
