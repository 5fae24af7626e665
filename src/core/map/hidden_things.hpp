#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/map/cell_grid.hpp"

namespace lookout {

// Things that were seen to leave the beams. Each is in one of the unseen cells that it could reach, until it
// comes out or they are seen empty. What has fallen is taken not to follow the vehicle into cells that
// were in sight then. What crawls roams: through shadows, and into whatever goes out of sight later.
class HiddenThings {
 public:
  static constexpr float kWalkingMps = 1.6F;

  explicit HiddenThings(CellGrid& cells) : cells_(cells) { open_.reserve(kMostCells); }

  // Something has vanished there. Nothing is kept if it had nowhere to hide.
  void Hide(const Eigen::Vector2f& place_m, Stamp time, bool roams);

  // Once a turn: what roams gets into the cells that have gone out of sight. Looks count from `since`.
  void Roam(Stamp now, Stamp since);

  // Somebody has looked, so nothing is on its way here.
  void StopRoaming() {
    for (auto& thing : things_) {
      if (thing) thing->roams = false;
    }
  }

  // Something has come from nowhere there, so it is one of them. False if none can be there.
  bool BringOut(const Eigen::Vector2f& place_m, Stamp time);

  // Where one that may have got to this cell was last seen.
  [[nodiscard]] std::optional<Eigen::Vector2f> WhoMayBeAt(const Eigen::Vector2i& index, Stamp now) const;

  void ForEachStamp(auto visit) {
    for (auto& thing : things_) {
      if (thing) visit(thing->time);
    }
    if (last_out_) visit(last_out_->time);
  }

 private:
  static constexpr std::size_t kMostCells = 1 << 16;

  struct Thing {
    Eigen::Vector2f place_m;
    Stamp time;
    bool roams = false;

    [[nodiscard]] bool MayReach(const Eigen::Vector2f& other_m, Stamp now) const;
  };

  void Enter(const Eigen::Vector2i& index, std::size_t slot, Stamp since);
  void Spread(std::size_t slot, Stamp since);
  void Forget(std::size_t slot, bool is_accounted_for);

  CellGrid& cells_;
  std::array<std::optional<Thing>, 8> things_;  // By their bits in the cells.
  std::optional<Thing> last_out_;
  std::vector<Eigen::Vector2i> open_;
};

}  // namespace lookout
