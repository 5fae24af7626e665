#include "lab/proving/outlines.hpp"

#include <algorithm>
#include <limits>

#include "core/geometry/polygon.hpp"

namespace lookout {
namespace {

Footprint SilhouetteOf(const Solid& solid) {
  const Eigen::Matrix<float, 2, 3> from_form = solid.to_form.inverse().topRows<2>();
  Footprint corners;
  for (std::size_t i = 0; i < (solid.form == Form::kCube ? 8 : kMaxFootprintCorners); ++i) {
    const float angle_rad = kFullTurn<float> * static_cast<float>(i) / kMaxFootprintCorners;
    // The point of the form that lies farthest that way.
    Eigen::Vector3f point = from_form.transpose() * Eigen::Vector2f(std::cos(angle_rad), std::sin(angle_rad));
    const auto side = [&](unsigned bit) { return (i & bit) != 0 ? 1.0F : -1.0F; };
    if (solid.form == Form::kCube) point = {side(1), side(2), side(4)};
    if (solid.form == Form::kBall) point.normalize();
    if (solid.form == Form::kCylinder)
      point = {point.head<2>().normalized().x(), point.head<2>().normalized().y(),
               std::copysign(1.0F, point.z())};
    corners.push_back(solid.centre_m.head<2>() + from_form * point);
  }
  MakeConvex(corners);
  return corners;
}

float GapToSides(Corners places, Corners polygon) {
  float gap_m = std::numeric_limits<float>::infinity();
  for (const Eigen::Vector2f& place : places) gap_m = std::min(gap_m, DistanceToSides(polygon, place));
  return gap_m;
}

}  // namespace

std::vector<TrueOutline> OutlinesIn(const Eigen::AlignedBox2f& area_m, const Course& course,
                                    const World& world, double time_s) {
  const auto reaches_in = [&](const Eigen::Vector3f& least_m, const Eigen::Vector3f& most_m) {
    return area_m.intersects(Eigen::AlignedBox2f(least_m.head<2>(), most_m.head<2>()));
  };
  std::vector<TrueOutline> outlines;
  std::vector<Solid> solids;
  for (ObjectId id = 0; id < std::ssize(world.actors()); ++id) {
    const Eigen::AlignedBox3f bounds_m = world.BoundsOf(id, time_s);
    if (bounds_m.isEmpty() || !reaches_in(bounds_m.min(), bounds_m.max())) continue;
    world.SolidsOf(id, time_s, solids);
    for (const Solid& solid : solids) {
      if (!reaches_in(solid.centre_m - solid.half_extent_m, solid.centre_m + solid.half_extent_m)) continue;
      const Eigen::Vector2f nearest_m =
          solid.centre_m.head<2>().cwiseMax(area_m.min()).cwiseMin(area_m.max());
      const float middle_m = solid.centre_m.z() - world.GroundAt(nearest_m).height_m;
      const float bottom_m = middle_m - solid.half_extent_m.z();
      const float top_m = middle_m + solid.half_extent_m.z();
      if (top_m > kDrivableStepM && bottom_m < course.vehicle.headroom_m)
        outlines.push_back({id, SilhouetteOf(solid), bottom_m, top_m});
    }
  }
  for (ObjectId id = TrueOutline::kTerrain; const TerrainHazard& hazard : course.terrain_hazards) {
    if (area_m.intersects(BoundsOf(CornersOf(hazard.outline)))) outlines.push_back({id, hazard.outline});
    --id;
  }
  return outlines;
}

float GapBetween(Corners one, Corners other) {
  return DistanceToOverlap(one, other) ? 0 : std::min(GapToSides(one, other), GapToSides(other, one));
}

}  // namespace lookout
