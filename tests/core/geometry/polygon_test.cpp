#include "core/geometry/polygon.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "core/geometry/angles.hpp"
#include "support/footprints.hpp"
#include "support/property.hpp"

namespace lookout {
namespace {

TEST(Polygon, SimplifyingAnEllipseKeepsAllOfItAndAddsLittle) {
  ExpectProperty([] {
    const int count = *rc::gen::inRange(3, 200);
    const float width_m = static_cast<float>(*rc::gen::inRange(5, 300)) / 100;
    std::vector<Eigen::Vector2f> ellipse;
    for (int i = 0; i < count; ++i) {
      const float angle_rad = kFullTurn<float> * static_cast<float>(i) / static_cast<float>(count);
      ellipse.emplace_back(20 + 3 * std::cos(angle_rad), width_m * std::sin(angle_rad));
    }
    std::vector<Eigen::Vector2f> used_up = ellipse;
    const Footprint footprint = SimplifyOutwards(used_up);
    for (const Eigen::Vector2f& corner : ellipse) RC_ASSERT(DepthInside(footprint, corner) > -1e-3F);
    for (const Eigen::Vector2f& corner : footprint)
      RC_ASSERT(std::hypot((corner.x() - 20) / 3, corner.y() / width_m) < 1.2F);
  });
}

TEST(Polygon, BoxLengthLiesAlongItsHeading) {
  const std::vector<Eigen::Vector2f> corners{{1, 1}, {2, 1}, {2, 5}, {1, 5}};
  const OrientedBox box = BoxAround(corners, 0);
  EXPECT_TRUE(box.centre_m.isApprox(Eigen::Vector2f(1.5, 3)));
  EXPECT_FLOAT_EQ(box.length_m, 4);
  EXPECT_FLOAT_EQ(box.width_m, 1);
  EXPECT_NEAR(std::abs(box.heading_rad), Radians(90.0F), 1e-5);
}

}  // namespace
}  // namespace lookout
