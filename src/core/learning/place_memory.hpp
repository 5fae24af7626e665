#pragma once

#include <map>
#include <utility>

#include "core/learning/experience.hpp"

namespace lookout {

// Tells fixtures from people who stand: a fixture is in its place minute after minute, and nobody walked
// there.
class PlaceMemory {
 public:
  // Of something that stands still now.
  void Add(const Observation& observation);

  // For how long something that nobody saw arrive has been found there, again and again.
  [[nodiscard]] Duration Tenure(const Observation& observation) const;

  // Whether nothing stood there until a moment ago.
  [[nodiscard]] bool IsNew(const Observation& observation) const;

 private:
  using Cell = std::pair<long, long>;

  struct Place {
    Instant first_seen;
    Instant last_visit;
    int visits = 0;
    bool was_walked_to = false;
  };

  static Cell CellOf(const Observation& observation);
  void VisitAround(const Observation& observation, const auto& visit) const;

  std::map<Cell, Place> places_;
  std::uint32_t reset_count_ = 0;
};

}  // namespace lookout
