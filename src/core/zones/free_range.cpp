#include "core/zones/free_range.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/geometry/polygon.hpp"
#include "core/zones/direction_vectors.hpp"
#include "core/zones/zone_judge.hpp"

namespace lookout {
namespace {

std::size_t Next(std::size_t direction) { return direction + 1 < kDirectionCount ? direction + 1 : 0; }
std::size_t Previous(std::size_t direction) { return (direction > 0 ? direction : kDirectionCount) - 1; }

// Each step of the table is narrower than a direction, so at most one border lies in it.
std::size_t DirectionTo(const Eigen::Vector2f& place_m) {
  constexpr std::size_t kSteps = 256;
  static_assert(kDirectionCount % 4 == 0 && 2 * kDirectionCount <= kSteps);
  static const auto kFirstDirections = [] {
    std::array<std::uint8_t, kSteps> firsts{};
    const std::size_t at_zero = DirectionOf(Radians(-89.0F));
    for (std::size_t i = 0; i < kDirectionCount; ++i) {
      const std::size_t direction = (at_zero + i) % kDirectionCount;
      const Eigen::Vector2f& border = BorderBefore(direction);
      const auto step =
          i == 0 ? 0 : static_cast<std::ptrdiff_t>(kSteps * TurnFraction(border.x(), border.y())) + 1;
      std::fill(firsts.begin() + step, firsts.end(), direction);
    }
    return firsts;
  }();
  const std::size_t first =
      kFirstDirections[static_cast<int>(kSteps * TurnFraction(place_m.x(), place_m.y())) & (kSteps - 1)];
  return Cross(BorderBefore(Next(first)), place_m) >= 0 ? Next(first) : first;
}

// Whatever is there fills a cell or a slice, which near a border lies in two directions.
void ShortenTo(const Eigen::Vector2f& place_m, RangeByDirection& squares_m2) {
  constexpr float kHalfCellM = 0.05F;
  const float square_m2 = place_m.squaredNorm();
  const float aside_m2 =
      std::min(std::max(kHalfCellM * kHalfCellM, kSliceRad * kSliceRad * square_m2), square_m2 / 2);
  const auto shorten = [&](std::size_t i) { squares_m2[i] = std::min(squares_m2[i], square_m2); };
  const auto is_at_start_of = [&](std::size_t i) {
    const float off_m = Cross(BorderBefore(i), place_m);
    return off_m * off_m < aside_m2;
  };
  const std::size_t own = DirectionTo(place_m);
  shorten(own);
  for (std::size_t i = own; is_at_start_of(i); i = Previous(i)) shorten(Previous(i));
  for (std::size_t i = Next(own); is_at_start_of(i); i = Next(i)) shorten(i);
}

void SpreadReach(std::span<std::uint8_t> reaches, PlannerGrid& grid) {
  constexpr int kSide = PlannerGrid::kSide;
  // Once from each end, a cell hands its reach on to the four neighbours that come after it.
  for (const int way : {1, -1}) {
    for (int i = 0, item = way > 0 ? 0 : kSide * kSide - 1; i < kSide * kSide; ++i, item += way) {
      if (reaches[item] == 0) continue;
      if (grid.states[item] == GridState::kFree) grid.states[item] = GridState::kUnknown;
      for (const Eigen::Array2i& step : {Eigen::Array2i(1, 0), {-1, 1}, {0, 1}, {1, 1}}) {
        const Eigen::Array2i at = Eigen::Array2i(item % kSide, item / kSide) + way * step;
        if ((at < 0).any() || (at >= kSide).any()) continue;
        std::uint8_t& reach = reaches[at.y() * kSide + at.x()];
        reach = std::max<int>(reach, reaches[item] - 1 - step.abs().sum());
      }
    }
  }
}

// Takes from the free cells those into which something may reach from outside: what overhangs, and what is
// remembered by a doubtful pose.
void DrawReach(const WorldMap& map, const Eigen::Vector2i& corner, PlannerGrid& grid) {
  constexpr int kSide = PlannerGrid::kSide;
  std::array<std::uint8_t, std::size_t{kSide} * kSide> reaches{};  // In halves of a cell.
  const auto note = [&](const Eigen::Vector2i& index, float reach_m) {
    const Eigen::Array2i at = index - corner;
    if ((at < 0).any() || (at >= kSide).any() || reach_m < grid.cell_m) return;
    std::uint8_t& reach = reaches[at.y() * kSide + at.x()];
    reach = std::max(reach, static_cast<std::uint8_t>(2 * reach_m / grid.cell_m + 1));
  };
  const PoseDoubt& doubt = map.pose_doubt();
  for (const Mark& mark : map.marks()) {
    if (!mark.is_used || mark.is_doubtful()) continue;
    note(map.cells().IndexOf(mark.place_m),
         std::max(static_cast<float>(mark.overhang_cm) / 100,
                  map.moment().IsLive(mark) ? 0 : doubt.Since(mark.pose_doubt_m)));
  }
  for (const FloorMap::Fault& fault : map.faults()) note(fault.index, doubt.Since(fault.pose_doubt_m));
  SpreadReach(reaches, grid);
}
}  // namespace

FreeRanges FreeRangesOf(const WorldMap& map, const Moment& moment) {
  FreeRanges free{};
  free.to_hazard_m.fill(INFINITY);
  free.to_drop_m.fill(INFINITY);
  const Eigen::Isometry2f into_vehicle = moment.IntoVehicle();
  for (const Mark& mark : map.marks()) {
    if (mark.is_used && !mark.is_lone && !mark.is_flake)
      ShortenTo(into_vehicle * mark.place_m, free.to_hazard_m);
  }
  for (const WorldMap::FarSolid& far : map.far_solids()) {
    if (far.time > moment.time - 2 * map.moment().turn_period)
      ShortenTo(into_vehicle * far.place_m, free.to_hazard_m);
  }
  for (const FloorMap::Fault& fault : map.faults()) {
    const MapCell& cell = map.cells()[fault.index];
    if (cell.floor_doubt <= 0) continue;
    const Eigen::Vector2f place_m = into_vehicle * map.cells().MiddleOf(fault.index);
    ShortenTo(place_m, free.to_hazard_m);
    if (cell.fault == FloorFault::kStepDown) ShortenTo(place_m, free.to_drop_m);
  }
  for (RangeByDirection* const squares_m2 : {&free.to_hazard_m, &free.to_drop_m}) {
    for (float& value : *squares_m2) value = std::sqrt(value);
  }
  return free;
}

void DrawGrid(const WorldMap& map, const Moment& moment, PlannerGrid& grid) {
  constexpr int kSide = PlannerGrid::kSide;
  const CellGrid& cells = map.cells();
  const Eigen::Vector2i corner = cells.IndexOf(moment.pose.position_m.cast<float>()).array() - kSide / 2;
  grid.cell_m = cells.cell_m();
  grid.corner = {.position_m = corner.cast<double>() * cells.cell_m()};
  for (int item = 0; item < kSide * kSide; ++item) {
    const Eigen::Vector2i index = corner + Eigen::Vector2i(item % kSide, item / kSide);
    const MapCell& cell = cells[index];
    const bool is_free = moment.sees && map.is_whole() && cell.floor_doubt <= 0 && cell.first_mark == 0 &&
                         IsKnownFree(map, index, kLyingPersonHeightM, moment.time);
    GridState state = is_free ? GridState::kFree : GridState::kUnknown;
    float height_m = 0;
    if (cell.floor_doubt > 0 && cell.fault >= FloorFault::kStepUp) state = GridState::kOccupied;
    for (std::uint16_t id = cell.first_mark; id != 0; id = map.marks()[id].next) {
      const Mark& mark = map.marks()[id];
      if (mark.is_doubtful()) continue;
      state = GridState::kOccupied;
      height_m = std::max(height_m, mark.top_m - mark.floor_m);
    }
    grid.states[item] = state;
    grid.heights_cm[item] = static_cast<std::uint8_t>(std::min(100 * height_m, 255.0F));
  }
  DrawReach(map, corner, grid);
}

}  // namespace lookout
