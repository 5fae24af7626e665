#include "lab/evaluation/upright_box.hpp"

#include <Eigen/Geometry>
#include <algorithm>
#include <vector>

#include "core/geometry/polygon.hpp"

namespace lookout {
namespace {

// Sutherland and Hodgman's clipping.
float SharedAreaM2(const std::array<Eigen::Vector2f, 4>& a, const std::array<Eigen::Vector2f, 4>& b) {
  std::vector<Eigen::Vector2f> shared(a.begin(), a.end());
  for (std::size_t side = 0; side < b.size(); ++side) {
    const Eigen::Vector2f along = b[(side + 1) % b.size()] - b[side];
    std::vector<Eigen::Vector2f> kept;
    for (std::size_t i = 0; i < shared.size(); ++i) {
      const Eigen::Vector2f& from = shared[i];
      const Eigen::Vector2f& to = shared[(i + 1) % shared.size()];
      const float from_depth = Cross(along, from - b[side]);
      const float to_depth = Cross(along, to - b[side]);
      if (from_depth >= 0) kept.push_back(from);
      if ((from_depth >= 0) != (to_depth >= 0)) {
        kept.emplace_back(from + (to - from) * (from_depth / (from_depth - to_depth)));
      }
    }
    shared = std::move(kept);
  }
  float area_m2 = 0;
  for (std::size_t i = 2; i < shared.size(); ++i) {
    area_m2 += Cross(shared[i - 1] - shared[0], shared[i] - shared[0]) / 2;
  }
  return area_m2;
}

bool IsOutOfReach(const UprightBox& box, const Eigen::Vector2f& place_m, float margin_m) {
  return (place_m - box.centre_m.head<2>()).cwiseAbs().maxCoeff() >
         box.size_m.head<2>().sum() / 2 + 2 * margin_m;
}

}  // namespace

std::array<Eigen::Vector2f, 4> UprightBox::Corners() const {
  const Eigen::Matrix2f sides_m =
      Eigen::Rotation2Df(heading_rad).toRotationMatrix() * (size_m.head<2>() / 2).asDiagonal();
  const auto corner = [&](float along, float across) -> Eigen::Vector2f {
    return centre_m.head<2>() + sides_m * Eigen::Vector2f(along, across);
  };
  return {corner(1, 1), corner(-1, 1), corner(-1, -1), corner(1, -1)};
}

bool UprightBox::HoldsFromAbove(const Eigen::Vector2f& place_m, float margin_m) const {
  if (IsOutOfReach(*this, place_m, margin_m)) return false;
  const Eigen::Vector2f offset_m = Eigen::Rotation2Df(-heading_rad) * (place_m - centre_m.head<2>());
  return (offset_m.array().abs() <= size_m.head<2>().array() / 2 + margin_m).all();
}

bool UprightBox::Holds(const Eigen::Vector3f& place_m, float margin_m) const {
  return std::abs(place_m.z() - centre_m.z()) <= size_m.z() / 2 + margin_m &&
         HoldsFromAbove(place_m.head<2>(), margin_m);
}

float IntersectionOverUnion(const UprightBox& a, const UprightBox& b) {
  const float height_m =
      std::min({a.size_m.z(), b.size_m.z(),
                (a.size_m.z() + b.size_m.z()) / 2 - std::abs(a.centre_m.z() - b.centre_m.z())});
  if (height_m <= 0 || a.size_m.prod() <= 0 || b.size_m.prod() <= 0 ||
      IsOutOfReach(a, b.centre_m.head<2>(), b.size_m.head<2>().sum() / 4)) {
    return 0;
  }
  const float shared_m3 = height_m * SharedAreaM2(a.Corners(), b.Corners());
  return shared_m3 / (a.size_m.prod() + b.size_m.prod() - shared_m3);
}

}  // namespace lookout
