#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/perception/snapshot.hpp"

namespace lookout {

// Where in the odometry frame, and at what hour of local time, pedestrians are.
class HeatMap {
 public:
  static constexpr double kCellM = 0.5;

  HeatMap() = default;
  HeatMap(const HeatMap&) = delete;
  HeatMap& operator=(const HeatMap&) = delete;

  // Its time is Unix time. Throws InputError if the map grows past its limit.
  void Add(const Snapshot& snapshot);

  // A row for each cell and hour that was seen.
  [[nodiscard]] std::string Csv() const;

  // The map, of one hour or of all, and under it the hours.
  [[nodiscard]] std::string Svg(std::optional<int> hour) const;

 private:
  // What was seldom seen must not look empty, nor what was seen all day crowded, so the two are divided.
  struct Tally {
    double person_s = 0;
    double seen_s = 0;
  };

  using Cell = std::array<int, 3>;  // Hour, x and y.

  // Somebody who stands far off looks half like a post. Their time is held back until they prove it by
  // walking.
  struct Doubt {
    bool has_walked = false;
    std::map<Cell, double> held_back_s;
  };

  // Cells are stored in runs along y, which spares most of the look-ups and the memory.
  static constexpr int kRunCells = 32;
  using Run = std::array<Tally, kRunCells>;

  // Returns the cells that they stand in.
  std::vector<Cell> AddPeople(const Snapshot& snapshot, int hour, double seconds);
  void AddSight(const Snapshot& snapshot, int hour, double seconds, const std::vector<Cell>& taken);
  Tally& TallyOf(const Cell& cell);
  void ForEachSeenCell(const std::function<void(const Cell&, const Tally&)>& visit) const;

  std::map<Cell, Run> runs_;  // By their first cell.
  Cell last_run_start_{};
  Run* last_run_ = nullptr;
  std::map<std::uint64_t, Doubt> doubts_;  // By track.
  std::uint64_t last_sequence_ = 0;
  std::array<Tally, 24> hours_{};
  std::optional<Instant> last_;
};

}  // namespace lookout
