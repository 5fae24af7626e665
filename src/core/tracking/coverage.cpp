#include "core/tracking/coverage.hpp"

#include <algorithm>

namespace lookout {
namespace {

Prism Join(Prism old, const Eigen::Vector2d& way_m, const Sighting& sighting, const Eigen::Vector2d& axis) {
  for (Eigen::Vector2d& corner_m : old.outline) corner_m += way_m;
  return {Unite(old.outline, sighting.outline, axis), std::min(old.bottom_m, sighting.bottom_m),
          std::max(old.top_m, sighting.top_m)};
}

}  // namespace

void Coverage::Add(const Sighting& sighting, Relation relation, const Eigen::Vector2d& way_m,
                   const Eigen::Vector2d& axis) {
  const std::uint32_t lidar_bit = 1U << sighting.lidar;
  if (relation == Relation::kAfterGap) round_lidars_ = lidar_bit;
  if (relation == Relation::kSameTurn || (round_lidars_ & lidar_bit) == 0) {
    all_ = Join(all_, way_m, sighting, axis);
    round_ = Join(round_, way_m, sighting, axis);
    round_lidars_ |= lidar_bit;
    return;
  }

  const bool keeps_last_round = relation == Relation::kLesser || round_lidars_ != lidar_bit;
  if (keeps_last_round) all_ = Join(round_, way_m, sighting, axis);
  round_ = {sighting.outline, sighting.bottom_m, sighting.top_m};
  round_lidars_ = lidar_bit;
  if (!keeps_last_round) all_ = round_;
}

}  // namespace lookout
