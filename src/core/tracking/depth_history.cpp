#include "core/tracking/depth_history.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/geometry/angles.hpp"
#include "core/tracking/sampling.hpp"

namespace lookout {
namespace {

constexpr std::uint16_t kNoReturn = std::numeric_limits<std::uint16_t>::max();
constexpr float kDepthsPerMetre = 100;

// Closer rings share a row, so that the rows around a place also allow for the vehicle's pitching.
constexpr float kLeastRowHeightRad = Radians(0.75F);

// Large clusters are drawn from a sample, which still puts several points into any three cells by three.
constexpr std::size_t kDrawnPointsPerCluster = 48;
constexpr std::size_t kLongestStridePerRingOfRow = 4;
// That can be counted on: some sensors are dense in the middle only.
constexpr std::size_t kMostRingsPerRow = 2;

float FlatRangeOf(const Point& point) { return std::sqrt(point.x_m * point.x_m + point.y_m * point.y_m); }

constexpr float kNarrowestColumnRad = Radians(0.45F);

}  // namespace

// What was never swept is hidden, at a depth of zero.
DepthHistory::DepthHistory() : depths_cm_(kTurns * kColumns * kRows), sectors_(kSectors) {}

void DepthHistory::Forget() {
  std::ranges::fill(depths_cm_, 0);
  std::ranges::fill(sectors_, Sector{});
  swept_.reset();
  swept_at_.reset();
}

void DepthHistory::Add(const Sweep& sweep) {
  if (sweep.beams->elevations_rad != beams_.elevations_rad) LayOutRows(sweep);
  viewpoint_ = Viewpoint(sweep.sensor_pose, sweep.mount);
  spin_axis_ = sweep.mount.Rotation().col(2);

  // In steps, because the two ends alone cannot tell a whole turn from none.
  constexpr float kStepRad = kFullTurn<float> / kSectors / 2;
  std::bitset<kSectors> swept;
  for (float done_rad = 0; done_rad < sweep.span_rad + kStepRad; done_rad += kStepRad) {
    const float bearing_rad = sweep.from_rad + std::min(done_rad, sweep.span_rad);
    const std::size_t index = SectorOf(std::cos(bearing_rad), std::sin(bearing_rad));
    if (swept[index]) continue;
    swept.set(index);
    const bool continued =
        swept_[index] && sweep.time - sectors_[index].latest().time < sweep.turn_period / 2;
    // The first step into a sector falls a quarter of the way in on average, or at the end of the sweep.
    if (!continued) Renew(index, sweep, sweep.TimeAt(std::min(done_rad, sweep.span_rad) + kStepRad / 2));
  }
  swept_ = swept;
  DrawVeils(sweep);
  const bool resumed = !swept_at_ || sweep.time - *swept_at_ > 2 * sweep.turn_period;
  swept_at_ = sweep.time;
  if (resumed && !sweep.is_whole_turn()) HideAllBut(sweep);

  for (const Detection& detection : sweep.detections) Draw(*detection.cluster, sweep);
  DrawBatch();
}

std::optional<DepthHistory::Pass> DepthHistory::PassOver(const Eigen::Vector2d& place_m,
                                                         std::size_t turns_ago) const {
  // Its direction depends on where the sensor was, which depends a little on the direction.
  const Viewpoint* viewpoint = &viewpoint_;
  const Pass* pass = nullptr;
  for (int round = 0; round < 2; ++round) {
    const Eigen::Vector2d local_m = IntoAxes(viewpoint->axis, place_m - viewpoint->position_m);
    const Sector& sector = sectors_[SectorOf(local_m.x(), local_m.y())];
    if (turns_ago >= sector.turn_count) return std::nullopt;
    pass = &sector.passes[(sector.turn_count - turns_ago) % kTurns];
    viewpoint = &pass->viewpoint;
  }
  return Pass{pass->time, pass->viewpoint, turns_ago, pass->veil_m, pass->spin_axis};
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
  if (cell.range_m + margin_m > pass.veil_m) return Sight::kVeiled;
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
  const auto& rings_rad = beams_.elevations_rad;
  const float lowest_rad = rings_rad.front() - kLeastRowHeightRad;
  const float highest_rad = rings_rad.back() + kLeastRowHeightRad;
  const float row_height_rad = std::max(kLeastRowHeightRad, (highest_rad - lowest_rad) / (kRows - 4));

  std::size_t ring = 0;
  std::size_t row = 2;  // Row 1 and the last stay empty, as neighbours for the outermost.
  float row_start_rad = rings_rad.front();
  for (std::size_t step = 0; step < rows_.size(); ++step) {
    const float elevation_rad = std::asin(std::min(1.0F, (2.0F * step + 1) / kElevationSteps - 1));
    while (ring + 1 < rings_rad.size() && 2 * elevation_rad > rings_rad[ring] + rings_rad[ring + 1]) {
      if (rings_rad[++ring] - row_start_rad < row_height_rad) continue;
      row_start_rad = rings_rad[ring];
      ++row;
    }
    rows_[step] = elevation_rad < lowest_rad || elevation_rad > highest_rad ? 0 : row;
  }
  longest_stride_ = kLongestStridePerRingOfRow * std::min(rings_rad.size() / (row - 1), kMostRingsPerRow);
}

std::size_t DepthHistory::SectorOf(float x_m, float y_m) { return ColumnOf({x_m, y_m}) / kColumnsPerSector; }

void DepthHistory::Renew(std::size_t index, const Sweep& sweep, Instant time) {
  Sector& sector = sectors_[index];
  sector.passes[++sector.turn_count % kTurns] = {
      time, Viewpoint(sweep.sensor_pose * Travel(sweep.twist, Seconds(time - sweep.time)), sweep.mount)};
  sector.latest().spin_axis = spin_axis_;
  std::fill_n(&depths_cm_[ColumnStart(index * kColumnsPerSector, 0)], kColumnsPerSector * kRows, kNoReturn);
}

void DepthHistory::DrawVeils(const Sweep& sweep) {
  for (std::size_t direction = 0; direction < kDirectionCount; ++direction) {
    if (sweep.veils_m[direction] == kNoVeil) continue;
    for (const float aside_rad : {-kDirectionRad / 2, kDirectionRad / 2}) {
      const float bearing_rad = MiddleBearingRad(direction) + aside_rad;
      const std::size_t index = SectorOf(std::cos(bearing_rad), std::sin(bearing_rad));
      float& veil_m = sectors_[index].latest().veil_m;
      if (swept_[index]) veil_m = std::min(veil_m, sweep.veils_m[direction]);
    }
  }
}

// A sweep that follows on no other begins in the middle of a sector, and says nothing of the rest of it.
void DepthHistory::HideAllBut(const Sweep& sweep) {
  const auto column_at = [](float bearing_rad) {
    return ColumnOf({std::cos(bearing_rad), std::sin(bearing_rad)});
  };
  const std::size_t first = column_at(sweep.from_rad);
  const std::size_t count = (column_at(sweep.from_rad + sweep.span_rad) - first) % kColumns;
  for (std::size_t i = count; i <= kColumns; ++i) {
    std::fill_n(&depths_cm_[ColumnStart((first + i) % kColumns, 0)], kRows, 0);
  }
}

// A wide cluster's points have been brought to one instant, but each sector shows its own.
void DepthHistory::Draw(const Cluster& cluster, const Sweep& sweep) {
  const Eigen::Vector3f twist_per_turn =
      (sweep.twist * sweep.seconds_per_rad * kFullTurn<double>).cast<float>();
  const float middle = TurnFraction(cluster.box.centre_m.x(), cluster.box.centre_m.y());
  const auto as_measured = [&, skewed = !twist_per_turn.isZero(1e-2F)](Point point) {
    if (!skewed) return point;
    const float turns = TurnFraction(point.x_m, point.y_m) - middle;
    const Eigen::Vector3f way = twist_per_turn * (turns - std::rint(turns));
    return Point{point.x_m - way.x() + way.z() * point.y_m, point.y_m - way.y() - way.z() * point.x_m,
                 point.z_m};
  };
  VisitSample(cluster.points, std::min(longest_stride_, StrideFor(cluster.points, kDrawnPointsPerCluster)),
              [&](const Point& point) {
                batch_.push_back(as_measured(point));
                if (batch_.size() == kBatchSize) DrawBatch();
              });
}

// In two loops, so that the compiler can do the arithmetic on several points at once.
void DepthHistory::DrawBatch() {
  std::array<int, kBatchSize> columns;
  std::array<int, kBatchSize> steps;
  std::array<float, kBatchSize> ranges_m;
  const Eigen::Vector3f spin_axis = spin_axis_;
  for (std::size_t i = 0; i < batch_.size(); ++i) {
    const Point& point = batch_[i];
    columns[i] = ColumnOf(point);
    steps[i] = ElevationStepOf(point, spin_axis);
    ranges_m[i] = FlatRangeOf(point);
  }
  for (std::size_t i = 0; i < batch_.size(); ++i) {
    std::uint16_t& depth_cm = depths_cm_[ColumnStart(columns[i], 0) + rows_[steps[i]]];
    depth_cm = std::min<int>(depth_cm, static_cast<int>(ranges_m[i] * kDepthsPerMetre));
  }
  batch_.clear();
}

inline int DepthHistory::ColumnOf(const Point& point) {
  return static_cast<int>(kColumns * TurnFraction(point.x_m, point.y_m)) & (kColumns - 1);
}

inline int DepthHistory::ElevationStepOf(const Point& point, const Eigen::Vector3f& spin_axis) {
  const float rise_m = spin_axis.x() * point.x_m + spin_axis.y() * point.y_m + spin_axis.z() * point.z_m;
  const float range_m2 = point.x_m * point.x_m + point.y_m * point.y_m + point.z_m * point.z_m;
  const float sine = rise_m / std::sqrt(range_m2 + std::numeric_limits<float>::min());
  return static_cast<int>((sine + 1) * (kElevationSteps / 2.0F));
}

inline DepthHistory::Cell DepthHistory::CellOf(const Pass& pass, const Eigen::Vector2d& place_m,
                                               float height_m) const {
  const Viewpoint& from = pass.viewpoint;
  const Eigen::Vector2f local_m = IntoAxes(from.axis, place_m - from.position_m).cast<float>();
  const Point point{local_m.x(), local_m.y(), height_m - from.height_m};
  return {static_cast<std::size_t>(ColumnOf(point)), rows_[ElevationStepOf(point, pass.spin_axis)],
          FlatRangeOf(point)};
}

std::size_t DepthHistory::ColumnStart(std::size_t column, std::size_t turns_ago) const {
  const std::size_t turn = (sectors_[column / kColumnsPerSector].turn_count - turns_ago) % kTurns;
  return (turn * kColumns + column) * kRows;
}

}  // namespace lookout
