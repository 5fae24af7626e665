#pragma once

#include "core/camera/neighbour_vote.hpp"
#include "core/camera/smoke_features.hpp"

namespace lookout {

// Thick smoke and a blank wall look alike; they differ in how they came. A veil mixes its own grey into what
// is behind it, so a tile's edges and its spread fade together, step by step, while its brightness drifts.
class TileMemory {
 public:
  // `vote` is asked only about a tile that has faded in that way.
  void Update(const TileChange& change, const NeighbourVote& vote);

  [[nodiscard]] bool is_veiled() const { return is_veiled_; }

  // Whether smoke would show in it.
  [[nodiscard]] bool is_witness() const { return HasTexture(clear_); }

  // Since it was clear, as a share of its brightness then.
  [[nodiscard]] float Drift(const TileLook& now) const;

 private:
  TileLook clear_;  // At its best lately.
  bool is_veiled_ = false;
};

}  // namespace lookout
