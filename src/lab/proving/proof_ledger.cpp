#include "lab/proving/proof_ledger.hpp"

#include <algorithm>
#include <cmath>

namespace lookout {
namespace {

constexpr float kLedgerCellM = 0.1F;
constexpr int kLedgerSide = 256;
constexpr float kTracedM = 10;
constexpr float kLyingHeightM = 0.2F;
constexpr double kLedgerTurnS = 0.1;
constexpr double kJustNowS = 0.25;

void ForEachAround(const Eigen::AlignedBox2f& area_m, float margin_m, auto visit) {
  for (float x_m = area_m.min().x() - margin_m; x_m <= area_m.max().x() + margin_m; x_m += kLedgerCellM) {
    for (float y_m = area_m.min().y() - margin_m; y_m <= area_m.max().y() + margin_m; y_m += kLedgerCellM)
      visit(Eigen::Vector2f(x_m, y_m));
  }
}

}  // namespace

ProofLedger::ProofLedger(const Course& course, const World& world)
    : course_(course), world_(world), cells_(std::size_t{kLedgerSide} * kLedgerSide) {
  Vouch(course.route.At(course.start_m).position_m.cast<float>(), 0);
}

ProofLedger::Cell& ProofLedger::CellAt(const Eigen::Vector2f& place_m) {
  const Eigen::Vector2i place = (place_m / kLedgerCellM).array().floor().cast<int>();
  Cell& cell = cells_[(place.x() & (kLedgerSide - 1)) * kLedgerSide + (place.y() & (kLedgerSide - 1))];
  if (cell.place != place) cell = {place, world_.GroundAt(place_m).height_m};
  return cell;
}

void ProofLedger::Vouch(const Eigen::Vector2f& place_m, double time_s) {
  constexpr int kCells = 50;
  for (int x = -kCells; x <= kCells; ++x) {
    for (int y = -kCells; y <= kCells; ++y)
      CellAt(place_m + kLedgerCellM * Eigen::Vector2f(x, y)).crossed_s = static_cast<float>(time_s);
  }
}

void ProofLedger::Trace(const TrueRay& ray, float time_s) {
  const Echo& echo = ray.shot.last;
  const float end_m = std::min(echo.is_heard() ? echo.range_m : ray.shot.solid_m, kTracedM);
  for (float at_m = 0; at_m < end_m; at_m += kLedgerCellM) {
    const Eigen::Vector3f place_m = ray.ray.origin + ray.ray.direction * at_m;
    Cell& cell = CellAt(place_m.head<2>());
    const float over_m = place_m.z() - cell.ground_m - course_.vehicle.zone.bottom_m - kLyingHeightM;
    if (over_m <= 0) cell.crossed_s = time_s;
    const float height_m = place_m.z() - cell.ground_m;
    if (cell.left && height_m > cell.left->bottom_m && height_m < cell.left->top_m) cell.left.reset();
    // No ground climbs faster than this, so a high ray can stride on.
    constexpr float kSteepestGround = 0.2F;
    at_m += std::max(over_m / (kSteepestGround - std::min(ray.ray.direction.z(), 0.0F)) - kLedgerCellM, 0.0F);
  }
}

void ProofLedger::Add(const SimulatedPacket& packet, const PlanarPose& vehicle) {
  constexpr int kTracedPerTurn = 2000;
  constexpr float kCosineOfSector = 0.6F;
  const double time_s = Seconds(packet.time.time_since_epoch());
  const Eigen::Vector2f ahead(std::cos(vehicle.heading_rad), std::sin(vehicle.heading_rad));
  const Arc& view = course_.config.perception.lidars[packet.lidar].field_of_view;
  const Eigen::Matrix3f into_sensor =
      course_.scene.lidar(packet.lidar).mount.Rotation().transpose() *
      Eigen::AngleAxisf(static_cast<float>(-vehicle.heading_rad), Eigen::Vector3f::UnitZ());
  heard_s_.resize(world_.actors().size(), time_s);
  for (const TrueRay& ray : packet.rays) {
    const Echo& echo = ray.shot.last;
    if (echo.hit >= 0) heard_s_[echo.hit] = time_s;
    const Eigen::Vector3f& direction = ray.ray.direction;
    if (direction.z() > 0.05F ||
        direction.head<2>().dot(ahead) < kCosineOfSector * direction.head<2>().norm())
      continue;
    if (echo.hit == kHitLostInAir) {
      // What a lidar is set not to send does not blind it.
      const Eigen::Vector3f beam = into_sensor * direction;
      if (!view.Holds(-std::atan2(beam.y(), beam.x()))) continue;
    }
    ++low_rays_;
    const bool is_lost = echo.hit == kHitLostInAir || echo.hit == kHitAirborne;
    if (is_lost && ray.shot.solid_m < kTracedM) ++lost_rays_;
    if (echo.hit != kHitLostInAir && ++ray_count_ % stride_ == 0) Trace(ray, static_cast<float>(time_s));
  }

  if (time_s < turn_end_s_) return;
  constexpr int kRaysPerLossOfBlindness = 10;
  if (lost_rays_ * kRaysPerLossOfBlindness > low_rays_) blinded_s_ = static_cast<float>(time_s);
  stride_ = low_rays_ / kTracedPerTurn | 1;  // Odd, so that it meets every ring.
  low_rays_ = lost_rays_ = 0;
  turn_end_s_ = time_s + kLedgerTurnS;
}

// Nothing that matters fits between two neighbouring cells.
float ProofLedger::LastCrossedNear(const Eigen::Vector2f& place_m) {
  float crossed_s = -1;
  for (int x = -1; x <= 1; ++x) {
    for (int y = -1; y <= 1; ++y)
      crossed_s = std::max(crossed_s, CellAt(place_m + kLedgerCellM * Eigen::Vector2f(x, y)).crossed_s);
  }
  return crossed_s;
}

bool ProofLedger::HidesSomethingNear(const Eigen::AlignedBox2f& area_m, double time_s) const {
  constexpr float kNearM = 3;
  for (ObjectId id = 0; id < std::ssize(heard_s_); ++id) {
    if (heard_s_[id] > time_s - kJustNowS || world_.actors()[id].is_still()) continue;
    const Eigen::AlignedBox3f bounds_m = world_.BoundsOf(id, time_s);
    if (!bounds_m.isEmpty() &&
        area_m.exteriorDistance(Eigen::AlignedBox2f(bounds_m.min().head<2>(), bounds_m.max().head<2>())) <
            kNearM &&
        bounds_m.min().z() - world_.GroundAt(bounds_m.center().head<2>()).height_m <
            course_.vehicle.headroom_m)
      return true;
  }
  return false;
}

void ProofLedger::Occupy(const TrueOutline& outline, float time_s) {
  const Corners corners = CornersOf(outline.corners);
  ForEachAround(BoundsOf(corners), kLedgerCellM / 2, [&](const Eigen::Vector2f& place_m) {
    if (!Contains(corners, place_m) && DistanceToSides(corners, place_m) > kLedgerCellM) return;
    std::optional<Left>& left = CellAt(place_m).left;
    if (!left || left->time_s < time_s) left = {outline.bottom_m, outline.top_m, time_s};
    left = {std::min(left->bottom_m, outline.bottom_m), std::max(left->top_m, outline.top_m), time_s};
  });
}

void ProofLedger::Vacate(const Eigen::AlignedBox2f& area_m, float margin_m) {
  ForEachAround(area_m, margin_m, [&](const Eigen::Vector2f& place_m) { CellAt(place_m).left.reset(); });
}

bool ProofLedger::Proves(Corners zone, double time_s) {
  const Eigen::AlignedBox2f area_m = BoundsOf(zone);
  bool has_left_unseen = false;
  ForEachAround(area_m, kLedgerCellM, [&](const Eigen::Vector2f& place_m) {
    has_left_unseen |=
        CellAt(place_m).left && (Contains(zone, place_m) || DistanceToSides(zone, place_m) < kLedgerCellM);
  });
  if (has_left_unseen) return false;
  auto stalest_s = static_cast<float>(time_s);
  ForEachAround(area_m, 0, [&](const Eigen::Vector2f& place_m) {
    if (Contains(zone, place_m)) stalest_s = std::min(stalest_s, LastCrossedNear(place_m));
  });
  return stalest_s > blinded_s_ && (stalest_s > time_s - kJustNowS || !HidesSomethingNear(area_m, time_s));
}

}  // namespace lookout
