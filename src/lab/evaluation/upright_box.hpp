#pragma once

#include <Eigen/Core>
#include <array>

#include "core/geometry/shapes.hpp"

namespace lookout {

// A box that stands upright, turned about z.
struct UprightBox {
  Eigen::Vector3f centre_m = Eigen::Vector3f::Zero();
  Eigen::Vector3f size_m = Eigen::Vector3f::Zero();  // Along the heading, across it, and up.
  float heading_rad = 0;

  static UprightBox Over(const OrientedBox& base, float bottom_m, float top_m) {
    return {{base.centre_m.x(), base.centre_m.y(), (bottom_m + top_m) / 2},
            {base.length_m, base.width_m, top_m - bottom_m},
            base.heading_rad};
  }

  [[nodiscard]] float BottomM() const { return centre_m.z() - size_m.z() / 2; }

  // Seen from above, counter-clockwise.
  [[nodiscard]] std::array<Eigen::Vector2f, 4> Corners() const;

  [[nodiscard]] bool HoldsFromAbove(const Eigen::Vector2f& place_m, float margin_m = 0) const;
  [[nodiscard]] bool Holds(const Eigen::Vector3f& place_m, float margin_m = 0) const;
};

// Shared volume over joint volume.
float IntersectionOverUnion(const UprightBox& a, const UprightBox& b);

}  // namespace lookout
