#include "tracking/depth_history.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "geometry/angles.hpp"
#include "tracking/sampling.hpp"

namespace lookout {
namespace {

constexpr std::uint16_t kNoReturn = std::numeric_limits<std::uint16_t>::max();
constexpr float kDepthsPerMetre = 100;

// Closer rings share a row, so that the rows around a place also allow for the vehicle's pitching.
constexpr float kLeastRowHeightRad = Radians(0.75F);

// Large clusters are drawn from a sample, which still puts several points into any three cells by three.
constexpr std::size_t kDrawnPointsPerCluster = 48;
constexpr std::size_t kLongestDrawingStride = 5;

// Grows with the bearing from 0 to 1, at a rate that varies by a factor of two, and needs no arctangent.
float TurnFraction(float x_m, float y_m) {
  const float rise = y_m / (std::abs(x_m) + std::abs(y_m) + std::numeric_limits<float>::min());
  return 0.5F - std::copysign(0.25F - rise / 4, x_m);
}

constexpr float kNarrowestColumnRad = Radians(0.45F);

}  // namespace

DepthHistory::DepthHistory() : depths_cm_(kTurns * kColumns * kRows, kNoReturn), sectors_(kSectors) {}

void DepthHistory::Add(const Sweep& sweep) {
  if (sweep.beams->elevations_rad != beams_.elevations_rad) LayOutRows(sweep);
  viewpoint_ = Viewpoint(sweep.sensor_pose, sweep.mount);

  const auto column_at = [](float bearing_rad) {
    return static_cast<std::size_t>(kColumns * TurnFraction(std::cos(bearing_rad), std::sin(bearing_rad)));
  };
  // In steps, because the two ends alone cannot tell a whole turn from none.
  constexpr float kStepRad = kFullTurn<float> / kSectors / 2;
  for (float done_rad = 0; done_rad < sweep.span_rad + kStepRad; done_rad += kStepRad) {
    const std::size_t column = column_at(sweep.from_rad + std::min(done_rad, sweep.span_rad));
    Renew(column / kColumnsPerSector % kSectors, sweep.time, sweep.turn_period);
  }

  // Lasers that point ahead of the sweep find things in a sector before it gets there.
  for (const Detection& detection : sweep.detections) {
    const Cluster& cluster = *detection.cluster;
    for (const Point& end : {cluster.points.front(), cluster.points.back()}) {
      Renew(CellOf(end).column / kColumnsPerSector, cluster.time, sweep.turn_period);
    }
    Draw(cluster);
  }
}

std::optional<DepthHistory::Pass> DepthHistory::PassOver(const Eigen::Vector2d& place_m,
                                                         std::size_t turns_ago) const {
  // Its direction depends on where the sensor was, which depends a little on the direction.
  const Viewpoint* viewpoint = &viewpoint_;
  const Pass* pass = nullptr;
  for (int round = 0; round < 2; ++round) {
    const Eigen::Vector2d local_m = IntoAxes(viewpoint->axis, place_m - viewpoint->position_m);
    const auto index = static_cast<std::size_t>(kSectors * TurnFraction(local_m.x(), local_m.y()));
    const Sector& sector = sectors_[index % kSectors];
    if (turns_ago >= sector.turn_count) return std::nullopt;
    pass = &sector.passes[(sector.turn_count - turns_ago) % kTurns];
    viewpoint = &pass->viewpoint;
  }
  return Pass{pass->time, pass->viewpoint, turns_ago};
}

Sight DepthHistory::Look(const Pass& pass, const Eigen::Vector2d& place_m, float height_m,
                         float margin_m) const {
  const Cell cell = CellOf(pass, place_m, height_m);
  if (cell.row == 0) return Sight::kOutOfView;

  constexpr float kMostColumnsAside = 4;
  const auto aside = static_cast<std::size_t>(
      std::min(kMostColumnsAside, 1 + margin_m / 2 / (cell.range_m * kNarrowestColumnRad)));
  const int near_cm = static_cast<int>((cell.range_m - margin_m) * kDepthsPerMetre);
  const int far_cm = static_cast<int>((cell.range_m + margin_m) * kDepthsPerMetre);
  bool blocked = false;
  bool occupied = false;
  for (std::size_t i = 0; i <= 2 * aside; ++i) {
    const std::size_t start = ColumnStart((cell.column + i - aside) % kColumns, pass.turns_ago);
    for (const int depth_cm : std::span(&depths_cm_[start + cell.row - 1], 3)) {
      blocked |= depth_cm <= far_cm;
      occupied |= static_cast<unsigned>(depth_cm - near_cm) <= static_cast<unsigned>(far_cm - near_cm);
    }
  }
  if (occupied) return Sight::kOccupied;
  return blocked ? Sight::kHidden : Sight::kFree;
}

std::optional<Eigen::Vector2d> DepthHistory::ReturnNear(const Pass& pass, const Eigen::Vector2d& place_m,
                                                        float height_m, float margin_m) const {
  const Cell cell = CellOf(pass, place_m, height_m);
  const float depth_m = depths_cm_[ColumnStart(cell.column, pass.turns_ago) + cell.row] / kDepthsPerMetre;
  if (cell.row == 0 || std::abs(depth_m - cell.range_m) > margin_m) return std::nullopt;
  return pass.viewpoint.position_m + (place_m - pass.viewpoint.position_m).normalized() * depth_m;
}

void DepthHistory::LayOutRows(const Sweep& sweep) {
  beams_ = *sweep.beams;
  spin_axis_ = sweep.mount.Rotation().col(2);
  const auto& rings_rad = beams_.elevations_rad;
  const float lowest_rad = rings_rad.front() - kLeastRowHeightRad;
  const float highest_rad = rings_rad.back() + kLeastRowHeightRad;
  const float row_height_rad = std::max(kLeastRowHeightRad, (highest_rad - lowest_rad) / (kRows - 4));

  std::size_t ring = 0;
  std::size_t row = 2;  // Row 1 and the last stay empty, as neighbours for the outermost.
  float row_start_rad = rings_rad.front();
  for (std::size_t step = 0; step < rows_.size(); ++step) {
    const float elevation_rad = std::asin(2.0F * step / kElevationSteps - 1);
    while (ring + 1 < rings_rad.size() && 2 * elevation_rad > rings_rad[ring] + rings_rad[ring + 1]) {
      if (rings_rad[++ring] - row_start_rad < row_height_rad) continue;
      row_start_rad = rings_rad[ring];
      ++row;
    }
    rows_[step] = elevation_rad < lowest_rad || elevation_rad > highest_rad ? 0 : row;
  }
}

void DepthHistory::Renew(std::size_t index, Instant time, Duration turn_period) {
  Sector& sector = sectors_[index];
  if (sector.turn_count > 0 && time - sector.passes[sector.turn_count % kTurns].time < turn_period / 2)
    return;
  sector.passes[++sector.turn_count % kTurns] = {time, viewpoint_};
  std::fill_n(&depths_cm_[ColumnStart(index * kColumnsPerSector, 0)], kColumnsPerSector * kRows, kNoReturn);
}

void DepthHistory::Draw(const Cluster& cluster) {
  const std::size_t stride =
      std::min(kLongestDrawingStride, StrideFor(cluster.points, kDrawnPointsPerCluster));
  VisitSample(cluster.points, stride, [&](const Point& point) {
    const Cell cell = CellOf(point);
    std::uint16_t& depth_cm = depths_cm_[ColumnStart(cell.column, 0) + cell.row];
    depth_cm = static_cast<std::uint16_t>(std::min<float>(depth_cm, cell.range_m * kDepthsPerMetre));
  });
}

DepthHistory::Cell DepthHistory::CellOf(const Point& point) const {
  const float flat_m2 = point.x_m * point.x_m + point.y_m * point.y_m;
  const float sine = spin_axis_.dot(Eigen::Vector3f(point.x_m, point.y_m, point.z_m)) /
                     std::sqrt(flat_m2 + point.z_m * point.z_m + std::numeric_limits<float>::min());
  return {static_cast<unsigned>(kColumns * TurnFraction(point.x_m, point.y_m)) % kColumns,
          rows_[static_cast<unsigned>((sine + 1) * (kElevationSteps / 2.0F) + 0.5F)], std::sqrt(flat_m2)};
}

DepthHistory::Cell DepthHistory::CellOf(const Pass& pass, const Eigen::Vector2d& place_m,
                                        float height_m) const {
  const Viewpoint& from = pass.viewpoint;
  const Eigen::Vector2f local_m = IntoAxes(from.axis, place_m - from.position_m).cast<float>();
  return CellOf({local_m.x(), local_m.y(), height_m - from.height_m});
}

std::size_t DepthHistory::ColumnStart(std::size_t column, std::size_t turns_ago) const {
  const std::size_t turn = (sectors_[column / kColumnsPerSector].turn_count - turns_ago) % kTurns;
  return (turn * kColumns + column) * kRows;
}

}  // namespace lookout
