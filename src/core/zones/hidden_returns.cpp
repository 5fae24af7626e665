#include "core/zones/hidden_returns.hpp"

#include <algorithm>
#include <cmath>

#include "core/geometry/overlap.hpp"

namespace lookout {
namespace {

constexpr std::int64_t kColumnsAcross = 128;
constexpr float kFarthestHiddenM = 7.5F;  // Less than half of that.

std::uint32_t ColumnOf(const Eigen::Vector2d& place_m) {
  const auto index = [](double metres) {
    return static_cast<std::int64_t>(std::floor(metres / HiddenReturns::kColumnM)) & (kColumnsAcross - 1);
  };
  return index(place_m.x()) * kColumnsAcross + index(place_m.y());
}

// Feet and shoulders leave the beams too, but their owner is still in sight and may walk off.
bool IsOfSomebody(const Moment& moment, std::span<const TrackReport> tracks, const Eigen::Vector2f& place_m) {
  constexpr float kLargestBodyM = 1.3F;
  constexpr float kStandsOutM = 0.3F;
  constexpr float kStrideM = 0.35F;
  const Eigen::Vector2f own_mps = moment.twist.head<2>().cast<float>();
  return std::ranges::any_of(tracks, [&](const TrackReport& track) {
    const float reach_m =
        kStrideM + track.velocity_mps.norm() * static_cast<float>(Seconds(2 * moment.turn_period));
    if ((track.box.centre_m - place_m).norm() > track.box.length_m + reach_m ||
        BoundsOf(CornersOf(track.footprint)).exteriorDistance(place_m) > reach_m)
      return false;
    const bool is_tall = track.top_m - track.bottom_m > kStandsOutM &&
                         track.bottom_m - moment.sights.front().FloorAt(place_m) <
                             std::max(moment.LowestBeamOver(place_m), 0.0F) + kStandsOutM;
    // A ring that slides along the top of something seems to keep pace with the vehicle.
    const bool has_own_pace = track.moving && (track.velocity_mps - own_mps).norm() > own_mps.norm() / 2;
    return track.carried || has_own_pace || (is_tall && (track.moving || track.box.length_m < kLargestBodyM));
  });
}

}  // namespace

HiddenReturns::HiddenReturns() : columns_(kColumnsAcross * kColumnsAcross) {
  in_use_.reserve(columns_.size());
  hidden_.reserve(columns_.size());
}

void HiddenReturns::Add(const Sweep& sweep) {
  for (const Detection& detection : sweep.detections) {
    const Cluster& cluster = *detection.cluster;
    if (cluster.box.centre_m.norm() - cluster.box.length_m > kFarthestHiddenM) continue;
    const Eigen::Isometry2d into_world = detection.sensor_pose.Transform();
    const Instant this_turn = sweep.time - sweep.turn_period / 2;
    for (const Point& point : cluster.points) {
      if (point.x_m * point.x_m + point.y_m * point.y_m > kFarthestHiddenM * kFarthestHiddenM) continue;
      const Eigen::Vector2d place_m = into_world * Eigen::Vector2d(point.x_m, point.y_m);
      const float height_m = point.z_m - cluster.ground_m;
      const std::uint32_t index = ColumnOf(place_m);
      Column& column = columns_[index];
      if (!column.is_in_use) in_use_.push_back(index);
      if (column.is_in_use && column.seen >= this_turn) {
        column.bottom_m = std::min(column.bottom_m, height_m);
        column.top_m = std::max(column.top_m, height_m);
      } else if (!column.is_hidden) {
        column = {place_m, height_m, height_m, sweep.time, sweep.time, /*is_in_use=*/true};
      }
    }
  }
}

bool HiddenReturns::Stays(const Moment& moment, std::span<const TrackReport> tracks,
                          const Eigen::Vector2f& place_m, Column& column) {
  if (place_m.norm() > kFarthestHiddenM) return false;
  if (moment.sights.empty()) return true;
  // To be kept it need only be about to leave the beams; to be given up it must be well within them.
  const float margin_m = column.is_hidden ? 2 * kGrazingM : kGrazingM;
  const float lowest_m = moment.LowestBeamOver(place_m);
  const bool is_out_of_reach =
      !std::isinf(lowest_m) && ((lowest_m > 0 && column.top_m < lowest_m + margin_m) ||
                                column.bottom_m > moment.HighestBeamOver(place_m) - margin_m);
  if (is_out_of_reach) column.out_of_reach = moment.time;
  if (column.is_hidden) return moment.time - column.out_of_reach < TurnAndAHalf(moment.turn_period);
  column.is_hidden =
      is_out_of_reach && moment.last_driven >= column.seen && !IsOfSomebody(moment, tracks, place_m);
  return column.is_hidden;
}

void HiddenReturns::Recall(const Moment& moment, std::span<const TrackReport> tracks) {
  const Eigen::Isometry2d into_vehicle = moment.pose.Inverse().Transform();
  // Sooner than the returns themselves are given up, so that there is no gap.
  const Instant missed = moment.time - moment.turn_period * 21 / 20;
  hidden_.clear();
  std::erase_if(in_use_, [&](std::uint32_t index) {
    Column& column = columns_[index];
    if (column.seen >= missed) return false;
    const Eigen::Vector2f place_m = (into_vehicle * column.place_m).cast<float>();
    if (!Stays(moment, tracks, place_m, column)) column = {};
    if (column.is_hidden) hidden_.push_back({place_m, column.bottom_m, column.top_m});
    return !column.is_in_use;
  });
}

}  // namespace lookout
