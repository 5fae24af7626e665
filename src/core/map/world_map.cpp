#include "core/map/world_map.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <cmath>

#include "core/map/clearance.hpp"

namespace lookout {
namespace {

constexpr float kFinestCellM = 0.1F;
constexpr float kLeastReachM = 10;

// What is thin must be met by some ring before it gets to a zone.
constexpr float kBeyondZonesM = 5;

// Of the cells, leaving room for the lidars' mounts and for the way between two reviews.
constexpr float kReachInCells = 0.4F * CellGrid::kSide;

float ReachOf(const Eigen::AlignedBox2f& area_m) {
  return area_m.isEmpty() ? 0 : area_m.min().cwiseAbs().cwiseMax(area_m.max().cwiseAbs()).norm();
}

}  // namespace

WorldMap::WorldMap(std::size_t lidar_count, const Eigen::AlignedBox2f& watched_m, float step_m)
    : step_m_(step_m),
      cells_(std::max(kFinestCellM, (ReachOf(watched_m) + 1) / kReachInCells)),
      floor_map_(step_m, cells_, solids_.marks()),
      lidars_(lidar_count, {.walk = FloorWalk(step_m, cells_)}),
      views_(lidar_count),
      far_solids_(lidar_count * kSliceCount) {
  body_.reserve(16);
  moment_.step_m = step_m;
  SetWatched(watched_m);
}

void WorldMap::SetWatched(const Eigen::AlignedBox2f& watched_m) {
  watched_m_ = watched_m;
  moment_.reach_m =
      std::clamp(ReachOf(watched_m) + kBeyondZonesM, kLeastReachM, kReachInCells * cells_.cell_m());
}

void WorldMap::SetBody(std::span<const Eigen::AlignedBox3f> body) {
  body_.assign(body.begin(), body.end());
  for (std::size_t i = 0; i < views_.size(); ++i) {
    if (views_[i]) views_[i]->SetBody(body_, lidars_[i].position_m);
  }
}

void WorldMap::StartLidar(std::size_t lidar, const BeamLayout& beams, const Mount& mount) {
  lidars_[lidar] = {.position_m = mount.position_m, .walk = FloorWalk(step_m_, cells_, beams.spins)};
  views_[lidar] = std::make_unique<RayView>(beams, mount.Rotation());
  views_[lidar]->SetBody(body_, mount.position_m);
}

void WorldMap::Follow(Instant time, const MapPose& pose) {
  constexpr double kStirM = 0.01;
  constexpr double kStirRad = 0.003;
  const bool stirs = (pose.from_above.position_m - still_pose_.from_above.position_m).norm() > kStirM ||
                     std::abs(pose.from_above.heading_rad - still_pose_.from_above.heading_rad) > kStirRad ||
                     (pose.tilt.row(2) - still_pose_.tilt.row(2)).norm() > kStirRad;
  if (!pose_ || stirs) {
    still_pose_ = pose;
    moment_.still_since = time;
  }
  if (!pose_ || (pose.from_above.position_m - parked_.position_m).norm() > 2 * kStirM ||
      std::abs(pose.from_above.heading_rad - parked_.heading_rad) > 2 * kStirRad) {
    parked_ = pose.from_above;
    moment_.parked_since = time;
  }
  const bool was_long_silent = pose_ && time - moment_.time > Stamp::kOldest;
  moment_.time = pose_ ? std::max(moment_.time, time) : time;
  if (was_long_silent) AgeStamps(true);
  moment_.vehicle_m = pose.from_above.position_m.cast<float>();
  if (!pose_) {
    reviewed_ = time;
    start_m_ = moment_.vehicle_m;
  }
  cells_.CentreOn(moment_.vehicle_m);
  pose_ = pose;
  if (!saved_.empty()) TakeSaved();
}

void WorldMap::Add(std::size_t lidar, WedgeNumber number, const Wedge& wedge, const WedgeFacts& facts,
                   const MapPose& pose) {
  RayView& view = *views_[lidar];
  bool& sees = lidars_[lidar].sees;
  if (number % kWedgesPerSlice == 0) {
    view.DropGathered();
    sees = false;
  }
  view.Gather(wedge, pose.tilt);
  sees |= facts.sees;
  // Where nothing came back, and no air is to blame, packets were lost.
  if ((number + 1) % kWedgesPerSlice != 0 || (!view.has_gathered() && !facts.is_hazy)) return;
  AddSlice(lidar, RayView::IndexOf(wedge.along), facts, pose);
}

void WorldMap::AddSlice(std::size_t lidar, int index, const WedgeFacts& facts, const MapPose& pose) {
  Lidar& own = lidars_[lidar];
  RayView& view = *views_[lidar];
  Follow(facts.time, pose);
  moment_.turn_period = std::max(facts.turn_period, moment_.turn_period * 255 / 256);
  lag_turns_ = std::max(lag_turns_, facts.lag_turns);
  if (lidar == 0) floor_m_ = own.position_m.z() - facts.lidar_height_m;
  const auto heading_rad = static_cast<float>(pose.from_above.heading_rad);
  const Eigen::Vector2f heading(std::cos(heading_rad), std::sin(heading_rad));
  const Eigen::Vector3f mount_m = pose.tilt * own.position_m;

  RaySlice& slice = view.Close(index, pose.tilt, heading);
  slice.time = facts.time;
  slice.origin_m << moment_.vehicle_m + Turned(heading, mount_m.head<2>()), pose.height_m + mount_m.z();
  const FloorProfile& floor = own.walk.Follow(index, slice, facts.lidar_height_m, facts.floor_slope);
  const auto fates = std::span(floor.fates).first(slice.rays.size());
  const bool is_dark = facts.has_lost_beams || std::ranges::count(fates, FloorProfile::Fate::kDark) > 0;
  // A cover on the window gives echoes too, but then none comes from farther away.
  const bool is_covered =
      !own.sees && floor.samples.size() < 2 && std::ranges::count(fates, FloorProfile::Fate::kSolid) == 0;
  slice.sight_m = !own.sees || is_dark ? cells_.cell_m() : facts.veil_m;

  // Close by, neighbouring slices cross the same cells.
  const float shared_m = cells_.cell_m() / (2 * kSliceRad);
  const float from_m = index % 4 == 0 ? 0 : index % 2 == 0 ? shared_m / 2 : shared_m;
  const Stamp vouched(vouched_.value_or(facts.time - std::chrono::hours(1)));
  NoteClearance(slice, floor, {from_m, moment_.reach_m, is_covered ? 0 : facts.veil_m, facts.has_lost_beams},
                vouched, cells_);
  if (!facts.is_hazy || floor.void_m == 0) floor_map_.Add(slice, floor, moment_.reach_m, facts.has_settled);
  moment_.headroom_m = facts.headroom_m;
  solids_.Add({view, index, floor, heading, facts.is_hazy, facts.has_flakes}, moment_);

  float far_m = ViewRay::kSilent;
  for (std::size_t row = 0; row < fates.size(); ++row) {
    const ViewRay& ray = slice.rays[row];
    if (fates[row] == FloorProfile::Fate::kSolid && ray.range_m > moment_.reach_m && ray.range_m < far_m &&
        ray.z_m() - floor.HeightAt(ray.range_m) < facts.headroom_m)
      far_m = ray.range_m;
  }
  far_solids_[lidar * kSliceCount + index] =
      std::isinf(far_m) ? FarSolid{} : FarSolid{slice.Place(far_m), facts.time};
  if (slice.rays.front().slope < 0 && slice.rays.front().range_m != ViewRay::kAbsent)
    blind_reach_m_ =
        std::max(blind_reach_m_, std::min(facts.lidar_height_m / -slice.rays.front().slope, moment_.reach_m));
}

bool WorldMap::IsFilledByBody(const Eigen::Vector2f& vehicle_place_m, float height_m) const {
  // Nobody fits this near a lidar's axis.
  constexpr float kHousingM = 0.15F;
  return std::ranges::any_of(lidars_,
                             [&](const Lidar& lidar) {
                               return (lidar.position_m.head<2>() - vehicle_place_m).norm() < kHousingM;
                             }) ||
         std::ranges::any_of(body_, [&](const Eigen::AlignedBox3f& box) {
           return box.min().z() <= height_m && Eigen::AlignedBox2f(box.min().head<2>(), box.max().head<2>())
                                                       .exteriorDistance(vehicle_place_m) < kHousingM / 2;
         });
}

// On its way here, the vehicle saw the place from as far off as it was at the start.
bool WorldMap::HasSeenUpTo(const Eigen::Vector2f& place_m, float height_m) const {
  if (vouched_) return true;
  return std::ranges::any_of(views_, [&](const std::unique_ptr<RayView>& view) {
    const std::optional<int> index = view ? view->IndexOver(place_m, 0) : std::nullopt;
    if (!index) return false;
    const RaySlice& slice = view->At(*index, 0);
    const Eigen::Vector2f way_m = place_m - slice.origin_m.head<2>();
    const float range_m = std::max(way_m.norm(), (way_m + moment_.vehicle_m - start_m_).norm());
    const float rise_m = pose_->height_m + floor_m_ + height_m - slice.origin_m.z();
    return std::ranges::any_of(slice.rays, [&](const ViewRay& ray) {
      return ray.range_m != ViewRay::kAbsent && ray.slope * range_m >= rise_m;
    });
  });
}

// Where the vehicle stands nothing else does, and the floor carries.
void WorldMap::TakeBody() {
  const Eigen::Isometry2f into_map = pose_->from_above.Transform().cast<float>();
  const Eigen::Isometry2f into_vehicle = into_map.inverse();
  for (const Eigen::AlignedBox3f& box : body_) {
    const Eigen::AlignedBox2f plan(box.min().head<2>(), box.max().head<2>());
    cells_.ForEachIn(plan.transformed(into_map), [&](const Eigen::Vector2i& index) {
      if (!plan.contains(into_vehicle * cells_.MiddleOf(index))) return;
      solids_.marks().ForEachIn(cells_[index], [&](Mark& mark) {
        if (Stamp(moment_.time) - mark.hit > moment_.live_ms() &&
            mark.top_m - pose_->height_m > box.min().z() && mark.bottom_m - pose_->height_m < box.max().z())
          solids_.marks().Remove(mark);
      });
      if (box.min().z() > 0.01F * kLyingHeightCm) return;
      TakeAsEmpty(cells_[index], Stamp(moment_.time));
      if (cells_[index].fault < FloorFault::kSilent) FloorMap::TakeAsSound(cells_[index]);
      if (cells_[index].cover == Cover::kUnswept) cells_[index].cover = Cover::kShadow;
    });
  }
  if (cells_.At(moment_.vehicle_m).fault != FloorFault::kSilent) return;
  for (Lidar& lidar : lidars_) lidar.walk.ForgetEchoes();
}

float WorldMap::VouchedReach() const {
  constexpr float kInSightM = 5;
  return std::min(std::max({kInSightM, ReachOf(watched_m_) + 1, blind_reach_m_ + 1}), moment_.reach_m);
}

void WorldMap::Vouch() {
  const float reach_m = VouchedReach();
  cells_.ForEachIn(SquareAround(moment_.vehicle_m, reach_m), [&](const Eigen::Vector2i& index) {
    if ((cells_.MiddleOf(index) - moment_.vehicle_m).norm() <= reach_m)
      TakeAsEmpty(cells_[index], Stamp(moment_.time));
  });
  vouched_ = moment_.time;
  hidden_.StopRoaming();
}

void WorldMap::Confirm(const std::function<float(const Eigen::Vector2f&)>& outside_m) {
  Vouch();
  const float reach_m = VouchedReach();
  const Eigen::Isometry2f into_vehicle = pose_->from_above.Inverse().Transform().cast<float>();
  const auto beyond_m = [&](const Eigen::Vector2f& place_m) {
    return std::max(
        {outside_m(into_vehicle * place_m), (place_m - moment_.vehicle_m).norm() - reach_m, 0.0F});
  };
  cells_.ForEachIn(SquareAround(moment_.vehicle_m, reach_m), [&](const Eigen::Vector2i& index) {
    if (beyond_m(cells_.MiddleOf(index)) > 0) return;
    floor_map_.Vouch(index);
    solids_.Forget(cells_[index], moment_);
  });
  solids_.TakeAsWhole([&](const Mark& mark) { return 100 * beyond_m(mark.place_m) <= mark.overhang_cm; });
  // However far the pose has slipped, what is remembered outside has not got in.
  const auto sharpen = [&](const Eigen::Vector2f& place_m, float& then_m) {
    if (then_m < pose_doubt_.total_m) then_m = std::max(then_m, pose_doubt_.total_m - beyond_m(place_m));
  };
  for (Mark& mark : solids_.marks().all()) sharpen(mark.place_m, mark.pose_doubt_m);
  for (FloorMap::Fault& fault : floor_map_.faults())
    sharpen(cells_.MiddleOf(fault.index), fault.pose_doubt_m);
}

// A row of cells at a time is often enough, except after a long silence.
void WorldMap::AgeStamps(bool are_all_old) {
  const Instant oldest = moment_.time - Stamp::kOldest;
  const auto age = [&](Stamp& stamp) {
    if (are_all_old || stamp - Stamp(oldest) < 0) stamp = Stamp(oldest);
  };
  for (int rows = are_all_old ? CellGrid::kSide : 1; rows > 0; --rows) {
    aged_row_ = (aged_row_ + 1) % CellGrid::kSide;
    for (int x = 0; x < CellGrid::kSide; ++x) {
      age(cells_[{x, aged_row_}].looked);
      age(cells_[{x, aged_row_}].proof_lapses);
    }
  }
  if (!are_all_old && aged_row_ != 0) return;
  for (Mark& mark : solids_.marks().all()) {
    age(mark.born);
    age(mark.hit);
  }
  hidden_.ForEachStamp(age);
  for (Instant* const since : {&moment_.still_since, &moment_.parked_since})
    *since = std::max(*since, oldest);
  if (vouched_) vouched_ = std::max(*vouched_, oldest);
}

bool WorldMap::IsReviewDue() const {
  return pose_ && moment_.time - reviewed_ >= moment_.turn_period * 19 / 20;
}

void WorldMap::Review() {
  solids_.Review(views_, moment_, Stamp(std::max(reviewed_, moment_.time - Stamp::kOldest)));
  hidden_.Roam(Stamp(moment_.time), Stamp(moment_.time - moment_.turn_period * 5 / 4));
  reviewed_ = moment_.time;
  floor_map_.Tidy(moment_.vehicle_m, moment_.pose_doubt_m);
  TakeBody();
  AgeStamps(false);
}

void WorldMap::Slip(const Eigen::Matrix2f& covariance_m2) {
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix2f> solver;
  solver.computeDirect(covariance_m2);
  const Eigen::Vector2f sigmas_m = solver.eigenvalues().cwiseMax(1e-12F).cwiseSqrt();
  pose_doubt_ = {pose_doubt_.total_m + sigmas_m[1], solver.eigenvectors().col(1), sigmas_m[0] / sigmas_m[1]};
  moment_.pose_doubt_m = pose_doubt_.total_m;
  moment_.still_since = moment_.parked_since = moment_.time;
}

void WorldMap::LoseTrack() {
  constexpr float kLostM = 1;
  if (!pose_) return;
  Slip(kLostM * kLostM * Eigen::Matrix2f::Identity());
  cells_.ForEachIn(SquareAround(moment_.vehicle_m, moment_.reach_m + 1),
                   [&](const Eigen::Vector2i& index) { cells_[index].hidden_cm = MapCell::kAnyHeightCm; });
}

bool WorldMap::is_whole() const {
  return !floor_map_.is_full() && solids_.overflowed() < moment_.time - 2 * moment_.turn_period;
}

}  // namespace lookout
