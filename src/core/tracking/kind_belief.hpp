#pragma once

#include <cstdint>

#include "core/base/kind.hpp"
#include "core/base/time.hpp"

namespace lookout {

// What a track's sightings say about its kind, taken together.
class KindBelief {
 public:
  // `travel_speed_mps` is zero for what stands still.
  void Add(const KindProbabilities& kinds, std::uint32_t point_count, double travel_speed_mps);

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] const KindProbabilities& probabilities() const { return probabilities_; }

  // What is left of them after so long without a view to go by. That which has travelled keeps its kind.
  [[nodiscard]] KindProbabilities After(Duration unviewed) const;

  // It has moved for long enough to be no fixture, whatever it does now.
  [[nodiscard]] bool has_travelled() const { return travelling_sightings_ >= kSightingsOfTravel; }

 private:
  static constexpr int kSightingsOfTravel = 5;

  KindProbabilities votes_{};
  KindProbabilities probabilities_{};
  std::uint32_t last_point_count_ = 10;  // So the first view, which nothing bears out, has a small vote.
  int travelling_sightings_ = 0;
  Kind kind_ = Kind::kUnknown;
};

}  // namespace lookout
