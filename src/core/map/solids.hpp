#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/map/floor_walk.hpp"
#include "core/map/mark_probe.hpp"
#include "core/map/movers.hpp"

namespace lookout {

// Keeps the marks. A return stays until a ray passes through that very place, or a mover takes it along.
class Solids {
 public:
  Solids(CellGrid& cells, HiddenThings& hidden);

  struct Sighting {
    const RayView& view;
    int index;  // Of the slice that has just been closed.
    const FloorProfile& floor;
    Eigen::Vector2f heading;  // Turns the view's returns into the map's axes.
    bool is_hazy;
    bool has_flakes;
  };

  void Add(const Sighting& sighting, const MapMoment& moment);

  // Once a turn: tests what was not hit against the rays. It last did at `reviewed`.
  void Review(std::span<const std::unique_ptr<RayView>> views, const MapMoment& moment, Stamp reviewed);

  // Somebody has seen that what is remembered there is gone. So is the rest of it, as far as no beam meets
  // it.
  void Forget(const MapCell& cell, const MapMoment& moment);

  void TakeAsWhole(const MarkFilter& was_looked_at) { movers_.TakeAsWhole(was_looked_at); }

  [[nodiscard]] MarkStore& marks() { return marks_; }
  [[nodiscard]] const MarkStore& marks() const { return marks_; }

  // When a return last found no room.
  [[nodiscard]] Instant overflowed() const { return overflowed_; }

 private:
  [[nodiscard]] bool HasCreptUp(const Mark& mark, const MapMoment& moment) const;
  void Put(Mark mark, bool hangs, const Sighting& sighting, const MapMoment& moment);
  void Gather(const Eigen::Vector2f& place_m, auto belongs);
  void Erase(Mark& mark);
  void ReviewMissed(Mark& mark, std::span<const std::unique_ptr<RayView>> views, const MapMoment& moment);
  void Weigh(Mark& mark, const Probe& probe, const MapMoment& moment);
  [[nodiscard]] bool IsHeld(const Mark& mark, const MapMoment& moment) const;
  [[nodiscard]] bool IsStray(const Mark& mark, const MapMoment& moment) const;
  [[nodiscard]] bool IsDouble(const Mark& mark, const MapMoment& moment) const;
  bool StaysOverhead(Mark& mark, const MapMoment& moment);
  void Dismiss(Mark& mark, const MapMoment& moment);

  CellGrid& cells_;
  MarkStore marks_;
  Movers movers_;
  Instant overflowed_ = Instant::min();
  std::vector<Mark*> gone_;
};

}  // namespace lookout
