#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/map/floor_walk.hpp"
#include "core/map/hidden_things.hpp"
#include "core/map/mark_probe.hpp"
#include "core/map/mark_store.hpp"

namespace lookout {

// What holds for all of the map at one instant.
struct MapMoment {
  Instant time;
  Duration turn_period{};  // Of the slowest lidar.
  Instant still_since;     // That the vehicle has not stirred.
  Instant parked_since;    // That it has at most rocked.
  Eigen::Vector2f vehicle_m = Eigen::Vector2f::Zero();
  float reach_m = 0;
  float pose_doubt_m = 0;
  float headroom_m = 0;
  float step_m = 0;

  // What the beams still find has been hit within this.
  [[nodiscard]] std::int32_t live_ms() const {
    return static_cast<std::int32_t>(Milliseconds(turn_period) * 1.2);
  }
};

// Keeps the marks by three rules. A return stays until a ray passes through that very place. What moves takes
// its marks along. Nothing vanishes: what leaves the beams without an heir is hidden.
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

  // Once a turn: tests what was not hit against the rays.
  void Review(std::span<const std::unique_ptr<RayView>> views, const MapMoment& moment);

  // Somebody has seen that what is remembered there is gone. So is the rest of it, as far as no beam meets
  // it.
  void Forget(const MapCell& cell, const MapMoment& moment);

  [[nodiscard]] MarkStore& marks() { return marks_; }
  [[nodiscard]] const MarkStore& marks() const { return marks_; }

  // When a return last found no room.
  [[nodiscard]] Instant overflowed() const { return overflowed_; }

 private:
  void Put(Mark mark, bool hangs, const Sighting& sighting, const MapMoment& moment);
  void Gather(const Eigen::Vector2f& place_m, auto belongs);
  void Erase(Mark& mark);
  void ReviewMissed(Mark& mark, std::span<const std::unique_ptr<RayView>> views, const MapMoment& moment);
  void ReviewMover(Mark& mark, const MapMoment& moment);
  bool FindHeirs(const Mark& mark, const MapMoment& moment);
  [[nodiscard]] bool IsBesideShadow(const Mark& mark, const MapMoment& moment) const;
  [[nodiscard]] bool MayHaveSunk(const Mark& mark, const MapMoment& moment) const;
  void NoteFall(const Mark& mark, const MapMoment& moment);
  bool AccountFor(Mark& mark, const MapMoment& moment);
  void Dismiss(Mark& mark, const MapMoment& moment);

  CellGrid& cells_;
  HiddenThings& hidden_;
  MarkStore marks_;
  Instant overflowed_ = Instant::min();
  Stamp reviewed_;
  std::vector<Mark*> gone_;
};

}  // namespace lookout
