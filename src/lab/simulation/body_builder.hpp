#pragma once

#include "lab/simulation/body.hpp"

namespace lookout {

constexpr Material kSkin{.reflectivity = 0.25F};
constexpr Material kRubber{.reflectivity = 0.04F};
constexpr Material kSteel{.reflectivity = 0.3F};
constexpr Material kGlass{.reflectivity = 0.05F, .transparency = 0.7F, .gloss = 1};
constexpr Material kSpokes{.reflectivity = 0.15F, .transparency = 0.6F};
constexpr Material kNumberPlate{.reflectivity = 2};

// Adds solids to a body. Shapes are drawn at their usual size, and `frame` takes them to the real one.
struct BodyBuilder {
  Body& body;
  Eigen::Matrix3f frame;
  Eigen::Vector3f origin_m = Eigen::Vector3f::Zero();

  void Add(Form form, const Eigen::Vector3f& centre, const Eigen::Matrix3f& half_axes,
           const Material& material) const {
    const Solid& solid =
        body.solids.emplace_back(PlaceSolid(form, frame * centre + origin_m, frame * half_axes, material));
    body.bounds_m.extend(solid.centre_m - solid.half_extent_m).extend(solid.centre_m + solid.half_extent_m);
  }

  void Upright(Form form, const Eigen::Vector3f& centre, const Eigen::Vector3f& size,
               const Material& material) const {
    Add(form, centre, (size / 2).asDiagonal(), material);
  }

  // A box across the middle, whose underside spans `rear` to `front` and whose top is `lean` further forward.
  void Block(float rear, float front, float width, float bottom, float top, const Material& material,
             float lean = 0, float y = 0) const {
    Eigen::Matrix3f axes = (Eigen::Vector3f(front - rear, width, top - bottom) / 2).asDiagonal();
    axes(0, 2) = lean / 2;
    Add(Form::kCube, {(rear + front + lean) / 2, y, (bottom + top) / 2}, axes, material);
  }

  // Between two points that are not side by side.
  void Rod(const Eigen::Vector3f& from, const Eigen::Vector3f& to, float radius,
           const Material& material) const {
    const Eigen::Vector3f half = (to - from) / 2;
    Eigen::Matrix3f axes;
    axes << half.cross(Eigen::Vector3f::UnitY()).normalized() * radius, Eigen::Vector3f::UnitY() * radius,
        half;
    Add(Form::kCylinder, from + half, axes, material);
  }

  void Wheel(float x, float y, float radius, float width, const Material& material) const {
    Eigen::Matrix3f axes;
    axes << Eigen::Vector3f::UnitX() * radius, Eigen::Vector3f::UnitZ() * radius,
        Eigen::Vector3f::UnitY() * width / 2;
    Add(Form::kCylinder, {x, y, radius}, axes, material);
  }

  void Axle(float x, float track, float radius) const {
    for (const float side : {-1.F, 1.F}) Wheel(x, side * track / 2, radius, 0.24F, kRubber);
  }
};

}  // namespace lookout
