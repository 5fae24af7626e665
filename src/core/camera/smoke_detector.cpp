#include "core/camera/smoke_detector.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lookout {
namespace {

// Of one direction, in slices of tiles.
struct Ballot {
  int all = 0;
  int well_lit = 0;
  int witnesses = 0;
  int veiled = 0;
  float drift_sum = 0;

  [[nodiscard]] bool CanTell() const { return 4 * well_lit > all; }

  // Single tiles fade by chance as the robot moves. Blur fades many, but leaves their brightness as it was.
  // Less keeps a veil than proves one, so that the verdict does not flicker.
  [[nodiscard]] bool SaysVeiled(bool was_veiled) const {
    constexpr float kLeastDrift = 0.05F;
    if (was_veiled) return 8 * veiled > all;
    return 3 * veiled > witnesses && 5 * veiled > all && drift_sum > kLeastDrift * static_cast<float>(veiled);
  }
};

}  // namespace

SmokeDetector::SmokeDetector(const CameraModel& camera, std::shared_ptr<const SmokeModel> model)
    : model_(model ? std::move(model) : BuiltInSmokeModel()),
      watcher_(TileGrid::Covering(camera.intrinsics().width_px, camera.intrinsics().height_px)),
      tiles_(watcher_.grid().size()) {
  const TileGrid& grid = watcher_.grid();
  const auto between = [](const std::vector<int>& edges_px, std::size_t index, float part) {
    return std::lerp(static_cast<float>(edges_px[index]), static_cast<float>(edges_px[index + 1]), part) -
           0.5F;
  };
  for (std::size_t i = 0; i < tiles_.size(); ++i) {
    for (int slice = 0; slice < kSlices; ++slice) {
      const Eigen::Vector3f ray = camera.Ray(
          {between(grid.column_edges_px, i % grid.columns(), (static_cast<float>(slice) + 0.5F) / kSlices),
           between(grid.row_edges_px, i / grid.columns(), 0.5F)});
      tiles_[i].directions[slice] = static_cast<std::uint8_t>(DirectionOf(std::atan2(ray.y(), ray.x())));
    }
  }
}

SmokeView SmokeDetector::Judge(const GreyImage& image, Instant captured) {
  std::array<Ballot, kDirectionCount> ballots{};
  const auto changes = watcher_.Watch(image, captured);
  for (std::size_t i = 0; i < changes.size(); ++i) {
    TileMemory& memory = tiles_[i].memory;
    memory.Update(changes[i], model_->tiles);
    for (const std::uint8_t direction : tiles_[i].directions) {
      Ballot& ballot = ballots[direction];
      ++ballot.all;
      if (!IsWellLit(changes[i].now)) continue;
      ++ballot.well_lit;
      if (memory.is_witness()) ++ballot.witnesses;
      if (!memory.is_veiled()) continue;
      ++ballot.veiled;
      ballot.drift_sum += memory.Drift(changes[i].now);
    }
  }
  SmokeView view;
  for (std::size_t i = 0; i < kDirectionCount; ++i) {
    view.judged[i] = ballots[i].CanTell();
    view.veiled[i] = ballots[i].CanTell() && ballots[i].SaysVeiled(veiled_[i]);
  }
  // A sliver at the picture's edge has too few tiles to raise an alarm alone.
  const int most_slices = std::ranges::max(ballots, {}, &Ballot::all).all;
  const Directions beside_veil = view.veiled << 1 | view.veiled >> 1 | view.veiled << (kDirectionCount - 1) |
                                 view.veiled >> (kDirectionCount - 1);
  for (std::size_t i = 0; i < kDirectionCount; ++i) {
    if (2 * ballots[i].all < most_slices && !beside_veil[i]) view.veiled.reset(i);
  }
  veiled_ = view.veiled;
  return view;
}

}  // namespace lookout
