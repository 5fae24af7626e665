// The part of WorldMap that hands the near map from one run to another, in the vehicle's frame.

#include <algorithm>
#include <cmath>

#include "core/base/model_bytes.hpp"
#include "core/map/clearance.hpp"
#include "core/map/world_map.hpp"

namespace lookout {
namespace {

constexpr std::uint32_t kSavedVersion = 1;
constexpr int kSavedSide = 200;

struct SavedHead {
  std::uint32_t version = kSavedVersion;
  float cell_m = 0;
  float doubt_rad = 0;  // The way in which the pose is in doubt.
  float doubt_aside_share = 1;
};

struct SavedCell {
  std::uint8_t hidden_cm;
  std::int8_t floor_doubt;
  std::uint8_t fault;
};

// In centimetres. Heights are above the vehicle's origin.
struct SavedMark {
  std::int16_t x;
  std::int16_t y;
  std::int16_t bottom;
  std::int16_t top;
  std::int16_t floor;
  std::int16_t blur;
  std::uint8_t overhang;
  std::uint8_t lies;  // 0 on the floor, 1 above it, 2 somewhere overhead, 3 as 1 with its overhang.
};

constexpr std::size_t kCellsEnd = sizeof(SavedHead) + sizeof(SavedCell) * kSavedSide * kSavedSide;

Eigen::Vector2f SavedPlace(int item, float cell_m) {
  return (Eigen::Vector2i(item % kSavedSide, item / kSavedSide).cast<float>().array() +
          (1 - kSavedSide) / 2.0F) *
         cell_m;
}

}  // namespace

void WorldMap::Save(std::vector<std::byte>& bytes) const {
  const MapPose pose = pose_.value_or(MapPose{});
  const Eigen::Isometry2f into_map = pose.from_above.Transform().cast<float>();
  const Eigen::Isometry2f into_vehicle = into_map.inverse();
  const Stamp now(moment_.time);
  bytes.clear();
  const Eigen::Vector2f doubt = into_vehicle.linear() * pose_doubt_.along;
  AppendBytes(bytes, SavedHead{.cell_m = cells_.cell_m(),
                               .doubt_rad = std::atan2(doubt.y(), doubt.x()),
                               .doubt_aside_share = pose_doubt_.aside_share});
  bytes.resize(kCellsEnd);
  for (int item = 0; item < kSavedSide * kSavedSide; ++item) {
    const MapCell& cell = cells_.At(into_map * SavedPlace(item, cells_.cell_m()));
    const bool is_proven =
        cell.hiders == 0 && now - cell.proof_lapses <= 0 && now - cell.looked <= kLongestBlindnessMs;
    const SavedCell saved{is_proven ? cell.hidden_cm : MapCell::kAnyHeightCm, cell.floor_doubt,
                          static_cast<std::uint8_t>(cell.fault)};
    std::ranges::copy(std::as_bytes(std::span(&saved, 1)), &bytes[sizeof(SavedHead) + sizeof saved * item]);
  }
  // What is still hit will be again. The nearest come first, in case there is no room for all.
  const auto cm = [](float value_m) {
    return static_cast<std::int16_t>(std::clamp(100 * value_m, -32000.0F, 32000.0F));
  };
  for (const bool is_near : {true, false}) {
    for (const Mark& mark : marks()) {
      const Eigen::Vector2f place_m = into_vehicle * mark.place_m;
      if (!mark.is_used || mark.is_doubtful() || (mark.moves() && mark.overhang_cm <= kFootCm) ||
          (place_m.norm() < moment_.reach_m / 2) != is_near ||
          bytes.size() + sizeof(SavedMark) > kMostSavedBytes)
        continue;
      AppendBytes(bytes, SavedMark{cm(place_m.x()), cm(place_m.y()), cm(mark.bottom_m - pose.height_m),
                                   cm(mark.top_m - pose.height_m), cm(mark.floor_m - pose.height_m),
                                   cm(pose_doubt_.total_m - mark.pose_doubt_m), mark.overhang_cm,
                                   static_cast<std::uint8_t>(mark.reaches_over  ? 3
                                                             : mark.is_overhead ? 2
                                                             : mark.floats      ? 1
                                                                                : 0)});
    }
  }
}

void WorldMap::Restore(std::span<const std::byte> bytes) {
  RequireIntact(bytes.size() >= kCellsEnd && bytes.size() <= kMostSavedBytes &&
                    (bytes.size() - kCellsEnd) % sizeof(SavedMark) == 0,
                "its saved map has the wrong size");
  const auto head = ModelReader(bytes).Read<SavedHead>();
  RequireIntact(head.version == kSavedVersion && head.cell_m > 0.01F && head.cell_m < 10 &&
                    std::isfinite(head.doubt_rad) && head.doubt_aside_share >= 0 &&
                    head.doubt_aside_share <= 1,
                "its saved map is of an unknown form");
  saved_.assign(bytes.begin(), bytes.end());
}

void WorldMap::TakeSaved() {
  const Eigen::Isometry2f into_map = pose_->from_above.Transform().cast<float>();
  const Eigen::Isometry2f into_vehicle = into_map.inverse();
  const Stamp now(moment_.time);
  const auto head = ModelReader(saved_).Read<SavedHead>();
  const float cell_m = head.cell_m;
  pose_doubt_.along = into_map.linear() * Eigen::Vector2f(std::cos(head.doubt_rad), std::sin(head.doubt_rad));
  pose_doubt_.aside_share = head.doubt_aside_share;
  cells_.ForEachIn(SquareAround(moment_.vehicle_m, moment_.reach_m), [&](const Eigen::Vector2i& index) {
    const Eigen::Array2i at =
        ((into_vehicle * cells_.MiddleOf(index) / cell_m).array() + kSavedSide / 2.0F).floor().cast<int>();
    if ((at < 0).any() || (at >= kSavedSide).any()) return;
    const auto saved =
        ModelReader(
            std::span(saved_).subspan(sizeof(SavedHead) + sizeof(SavedCell) * (at.y() * kSavedSide + at.x())))
            .Read<SavedCell>();
    MapCell& cell = cells_[index];
    TakeAsEmpty(cell, now);
    cell.hidden_cm = saved.hidden_cm;
    if (saved.floor_doubt < 0) FloorMap::TakeAsSound(cell);
    const auto fault = std::min(static_cast<FloorFault>(saved.fault), FloorFault::kStepDown);
    if (saved.floor_doubt > 0) floor_map_.Blame(index, fault);
  });
  for (ModelReader reader{std::span(saved_).subspan(kCellsEnd)}; reader.left() > 0;) {
    const auto saved = reader.Read<SavedMark>();
    const auto height_m = [&](std::int16_t value_cm) { return pose_->height_m + 0.01F * value_cm; };
    Mark mark{.place_m = into_map * (0.01F * Eigen::Vector2f(saved.x, saved.y)),
              .bottom_m = height_m(saved.bottom),
              .top_m = height_m(std::max(saved.top, saved.bottom)),
              .floor_m = height_m(saved.floor),
              .pose_doubt_m = pose_doubt_.total_m - 0.01F * saved.blur,
              .born = Stamp(moment_.time - std::chrono::minutes(1)),
              .hit = Stamp(moment_.time - std::chrono::seconds(1)),
              .misses = UINT8_MAX};
    mark.floats = saved.lies > 0;
    mark.is_overhead = saved.lies == 2;
    mark.reaches_over = saved.lies == 3;
    mark.overhang_cm = static_cast<std::uint8_t>(std::clamp<float>(saved.overhang, 0, 100 * kOverhangM));
    if ((mark.place_m - moment_.vehicle_m).norm() < moment_.reach_m) solids_.marks().Add(mark);
  }
  vouched_ = moment_.time;
  saved_ = {};
}

}  // namespace lookout
