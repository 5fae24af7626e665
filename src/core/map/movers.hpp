#pragma once

#include <Eigen/Geometry>
#include <functional>
#include <vector>

#include "core/map/hidden_things.hpp"
#include "core/map/map_moment.hpp"
#include "core/map/mark_store.hpp"

namespace lookout {

using MarkFilter = std::function<bool(const Mark&)>;

// Follows what moves from turn to turn, as groups of touching marks and by geometry alone. A mover takes its
// marks along, may reach on beyond the beams, and is hidden when it leaves them.
class Movers {
 public:
  Movers(CellGrid& cells, MarkStore& marks, HiddenThings& hidden);

  // The beams no longer find what made this mark. Rays that pass through its place prove that it has left.
  void NoteTrace(const Mark& mark, bool is_proof);

  // Once a turn, after the traces. Marks born since `reviewed` are new.
  void Follow(const MapMoment& moment, Stamp reviewed);

  // What was no mover has vanished. Returns whether it may be hiding.
  bool HideIfUnexplained(const Mark& mark, const MapMoment& moment);

  // Somebody has looked: what the beams find is all that there is.
  void TakeAsWhole(const MarkFilter& was_looked_at);

 private:
  static constexpr float kFallInATurnM = 0.45F;

  // What a mover hands on to the next turn's.
  struct History {
    Eigen::AlignedBox2f first_area_m;
    Stamp stirred;
    float tallest_m = 0;
    float longest_m = 0;
    int stirring_turns = 0;
    int overhanging_turns = 0;  // In a row, under the lowest beam.
    bool is_proven = false;     // No error of the pose explains it.
    bool was_upright = false;
    bool has_emerged = false;  // From under the beams, and has not been accounted for.

    void Join(const History& other);
  };

  struct Mover {
    Eigen::AlignedBox2f area_m{};                         // Empty once it has come to rest.
    Eigen::Vector2f nearest_m = Eigen::Vector2f::Zero();  // To the vehicle.
    float top_m = 0;                                      // Above the floor.
    float bulk_m = 0;
    Stamp seen{};
    bool is_upright = false;
    bool is_cut_off = false;  // It may be taller than it shows.
    bool stands = false;
    bool stirs = false;
    bool overhangs = false;
    bool has_past = false;
    bool is_explained = false;  // It is lost, but may be behind something or part of it.
    std::uint16_t heir = 0;
    History history{};
  };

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
  void HandOn(Mover& before);
  static bool MayHide(const Mover& lost);
  void Lose(Mover& before);
  void Judge(Mover& mover);
  void Settle(Mark& mark);
  void NoteOverhang(Mark& mark, Mover& mover);
  [[nodiscard]] float ReachUnderBeams(const Mark& mark, const Mover& mover) const;
  [[nodiscard]] bool IsBacked(const Mark& mark, float within_m, float above_m, bool by_movers_only) const;
  [[nodiscard]] bool IsAtRim(const Eigen::Vector2f& place_m, float top_m, float by_m = kFallInATurnM) const;
  [[nodiscard]] bool ComesFromBelow(const Mover& mover) const;
  [[nodiscard]] bool IsBesideShadow(const Eigen::Vector2f& place_m, float top_m) const;
  [[nodiscard]] bool MayHaveMerged(const Eigen::Vector2f& place_m, bool was_sinking) const;

  CellGrid& cells_;
  MarkStore& marks_;
  HiddenThings& hidden_;
  MapMoment moment_;
  std::vector<Mover> now_;
  std::vector<Mover> before_;
  std::vector<Trace> traces_;
  std::vector<Mark*> parts_;
};

}  // namespace lookout
