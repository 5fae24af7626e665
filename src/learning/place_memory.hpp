#pragma once

#include <map>
#include <utility>

#include "learning/experience.hpp"

namespace lookout {

// Tells fixtures from people who stand: a fixture is in its place minute after minute, and nobody walked
// there.
class PlaceMemory {
 public:
  // Of something that stands still now.
  void Add(const Glimpse& glimpse);

  [[nodiscard]] bool HoldsFixture(const Glimpse& glimpse) const;

 private:
  using Cell = std::pair<long, long>;

  struct Place {
    Instant first_seen;
    Instant last_visit;
    int visits = 0;
    Instant walked_to = Instant::min();
  };

  static Cell CellOf(const Glimpse& glimpse);

  std::map<Cell, Place> places_;
  std::uint32_t reset_count_ = 0;
};

}  // namespace lookout
