#pragma once

#include <Eigen/Geometry>
#include <functional>
#include <vector>

#include "core/map/blind_spots.hpp"
#include "core/map/hidden_things.hpp"
#include "core/map/mover.hpp"

namespace lookout {

using MarkFilter = std::function<bool(const Mark&)>;

// Follows what moves from turn to turn, as groups of touching marks and by geometry alone. A mover takes its
// marks along, may reach on beyond the beams, and is hidden when it leaves them.
class Movers {
 public:
  Movers(CellGrid& cells, MarkStore& marks, HiddenThings& hidden);
  Movers(const Movers&) = delete;
  Movers& operator=(const Movers&) = delete;

  // The beams no longer find what made this mark. Rays that pass through its place prove that it has left.
  void NoteTrace(const Mark& mark, bool is_proof);

  // Once a turn, after the traces. Marks born since `reviewed` are new.
  void Follow(const MapMoment& moment, Stamp reviewed);

  // What was no mover has vanished. Returns whether it may be hiding.
  bool HideIfUnexplained(const Mark& mark, const MapMoment& moment);

  // Whether the mark must stay until it is settled where its mover has gone.
  [[nodiscard]] bool StandsInForLost(const Mark& mark) const {
    return mark.moves() && mark.overhang_cm > 0 && mark.mover > seen_count_;
  }

  // Somebody has looked: what the beams find is all that there is.
  void TakeAsWhole(const MarkFilter& was_looked_at);

 private:
  struct Trace {
    Eigen::Vector2f place_m;
    Stamp hit;
    float top_m;
    bool is_proof;
  };

  [[nodiscard]] float WayUnwatched(Stamp then, int turns) const;
  [[nodiscard]] bool IsAnchored(const Mark& mark, Stamp since, bool by_live_only);
  void Grow(Mark& seed, Stamp since);
  void GatherMovers(Stamp reviewed);
  void TakeTraces();
  void NoteSunkenParts();
  Mover* WhoHas(const Eigen::AlignedBox2f& sunk_m, float reach_m);
  [[nodiscard]] bool IsAnothers(const Mover& mover, const Mover& before) const;
  bool GoesDown(Mover& before) const;
  static void ShareHistory(const Mover& before, std::span<Mover* const> heirs, const Mover& heir);
  void HandOn(Mover& before);
  static bool MayHide(const Mover& lost);
  [[nodiscard]] bool WasOvertaken(const Mover& lost) const;
  void Lose(Mover& before);
  void Judge(Mover& mover);
  void Settle(Mark& mark);
  void LetRest();
  [[nodiscard]] bool ComesFromBelow(const Mover& mover) const;

  CellGrid& cells_;
  MarkStore& marks_;
  HiddenThings& hidden_;
  MapMoment moment_;
  BlindSpots spots_{cells_, marks_, moment_};
  std::vector<Mover> now_;  // Those that were seen in this turn, and then those that are awaited.
  std::size_t seen_count_ = 0;
  std::vector<Mover> before_;
  std::vector<Trace> traces_;
  std::vector<Mark*> parts_;
};

}  // namespace lookout
