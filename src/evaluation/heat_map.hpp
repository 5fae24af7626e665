#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

#include "perception/snapshot.hpp"

namespace lookout {

// Where in the odometry frame, and at what hour of local time, pedestrians are.
class HeatMap {
 public:
  static constexpr double kCellM = 0.5;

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

  std::map<std::array<int, 3>, Tally> cells_;  // By hour, x and y.
  std::array<Tally, 24> hours_{};
  std::optional<Instant> last_;
};

}  // namespace lookout
