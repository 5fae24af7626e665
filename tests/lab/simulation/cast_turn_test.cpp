#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "core/geometry/angles.hpp"
#include "lab/simulation/simulated_lidar.hpp"
#include "support/property.hpp"

namespace lookout {
namespace {

const Sensor kExactSensor{.range_noise_m = 0, .dropout = 0};

SimulatedCloud Scan(const Scene& scene, double time_s = 0, float step_deg = 0.4F) {
  BeamLayout beams;
  for (int ring = 0; ring < 48; ++ring) beams.elevations_rad.push_back(Radians(-23.5F + ring));
  return CastTurn(scene, beams, Radians(step_deg), Instant{FromSeconds(time_s)});
}

std::vector<Eigen::Vector3f> PointsOn(const SimulatedCloud& cloud, ObjectId id) {
  std::vector<Eigen::Vector3f> points;
  for (std::size_t i = 0; i < cloud.points.size(); ++i) {
    if (cloud.hits[i] == id)
      points.emplace_back(cloud.points[i].x_m, cloud.points[i].y_m, cloud.points[i].z_m);
  }
  return points;
}

Eigen::AlignedBox3f BoundsOf(const std::vector<Eigen::Vector3f>& points) {
  Eigen::AlignedBox3f bounds;
  for (const Eigen::Vector3f& point : points) bounds.extend(point);
  return bounds;
}

TEST(CastTurn, GroundFollowsItsSlopeKerbAndRamp) {
  const Scene scene{.ground = {.slope_x = 0.05F,
                               .patches = {{.y_m = 6, .length_m = 40, .width_m = 4, .height_m = 0.15F},
                                           {.x_m = 8, .length_m = 8, .width_m = 3, .rise_m = 0.8F}}},
                    .sensor = kExactSensor};
  const Eigen::AngleAxisf tilt(-std::atan(0.05F), Eigen::Vector3f::UnitY());
  int on_pavement = 0;
  int on_ramp = 0;
  for (const Eigen::Vector3f& seen : PointsOn(Scan(scene), kHitGround)) {
    const Eigen::Vector3f point = tilt * (seen + Eigen::Vector3f::UnitZ());
    const float relief_m = point.z() - 0.05F * point.x();
    if (std::abs(point.x()) < 19.9F && std::abs(point.y() - 6) < 1.9F) {
      ASSERT_NEAR(relief_m, 0.15, 1e-3);
      ++on_pavement;
    } else if (std::abs(point.x() - 8) < 3.9F && std::abs(point.y()) < 1.4F) {
      ASSERT_NEAR(relief_m, 0.1 * (point.x() - 4), 1e-3);
      ++on_ramp;
    } else if (point.y() < -2) {
      ASSERT_NEAR(relief_m, 0, 1e-3);
    }
  }
  EXPECT_GT(on_pavement, 200);
  EXPECT_GT(on_ramp, 200);
}

TEST(CastTurn, EveryShapeFillsItsTrueBox) {
  for (int shape = 0; shape <= static_cast<int>(Shape::kTruck); ++shape) {
    SCOPED_TRACE(shape);
    const Scene scene{
        .objects = {{.shape = static_cast<Shape>(shape), .motion = {.y_m = -5}, .height_m = 1.6F}},
        .sensor = kExactSensor};
    const SimulatedCloud cloud = Scan(scene, 0, 0.2F);
    const TrueObject& truth = cloud.truth.objects.at(0);
    const Eigen::Vector3f half(truth.box.length_m / 2, truth.box.width_m / 2, 0.8F);
    const Eigen::AlignedBox3f seen = BoundsOf(PointsOn(cloud, 0));
    const Eigen::Vector3f centre(0, -5, -0.2F);
    EXPECT_TRUE(Eigen::AlignedBox3f(centre - 1.1F * half, centre + 1.1F * half).contains(seen));
    EXPECT_GT(seen.sizes().x(), 0.6 * truth.box.length_m);
    EXPECT_GT(seen.sizes().z(), 1.2);
  }
}

TEST(CastTurn, WallsHideWhatIsBehindThemButBushesAndWindowsDoNot) {
  const auto seen_behind = [](SceneObject screen) {
    screen.motion = {.x_m = 4, .heading_rad = Radians(90.0)};
    const SceneObject target{.motion = {.x_m = 9}, .height_m = 0.4F, .lift_m = 1.2F};
    return PointsOn(Scan({.objects = {target, screen}, .sensor = kExactSensor}, 0, 0.1F), 0).size();
  };
  const std::size_t in_the_open = seen_behind({.height_m = 0.1F});
  EXPECT_EQ(seen_behind({.length_m = 3, .height_m = 2}), 0);
  const auto partly = testing::AllOf(testing::Gt(0), testing::Lt(in_the_open * 3 / 4));
  EXPECT_THAT(seen_behind({.shape = Shape::kBush, .width_m = 0.5F, .height_m = 2}), partly);
  EXPECT_THAT(seen_behind({.shape = Shape::kCar}), partly);
}

TEST(CastTurn, PaintMirrorsGrazingBeamsAway) {
  const auto seen = [](float reflectivity) {
    const SceneObject van{
        .shape = Shape::kVan, .motion = {.x_m = 6, .y_m = 1.6}, .reflectivity = reflectivity};
    return std::ranges::count_if(PointsOn(Scan({.objects = {van}, .sensor = kExactSensor}), 0),
                                 [](const Eigen::Vector3f& point) { return point.x() > 4; });
  };
  EXPECT_LT(seen(0.05F), seen(1) * 3 / 5);
}

TEST(CastTurn, CeilingIsSeenAllRound) {
  const SceneObject ceiling{.length_m = 40, .width_m = 40, .lift_m = 2.5F};
  const Eigen::AlignedBox3f seen =
      BoundsOf(PointsOn(Scan({.objects = {ceiling}, .sensor = kExactSensor}), 0));
  EXPECT_NEAR(seen.center().z(), 1.5, 1e-3);
  EXPECT_GT(seen.sizes().head<2>().minCoeff(), 35);
}

TEST(CastTurn, WalkersLegsOpenAndClose) {
  const Scene scene{.objects = {{.shape = Shape::kPerson, .motion = {.x_m = -0.5, .y_m = 4, .vx_mps = 1.4}}},
                    .sensor = kExactSensor};
  std::vector<float> strides_m;
  for (int step = 0; step < 7; ++step) {
    std::vector<Eigen::Vector3f> points = PointsOn(Scan(scene, 0.08 * step), 0);
    std::erase_if(points, [](const Eigen::Vector3f& point) { return point.z() > -0.5F; });
    strides_m.push_back(BoundsOf(points).sizes().x());
  }
  EXPECT_GT(std::ranges::max(strides_m), 0.8);
  EXPECT_LT(std::ranges::min(strides_m), 0.65);
}

TEST(CastTurn, ObjectsExistOnlyBetweenTheirTimes) {
  const Scene scene{.objects = {{.motion = {.y_m = 5}, .appear_s = 1, .vanish_s = 2}}};
  for (const double time_s : {0.5, 1.5, 2.5}) {
    const SimulatedCloud cloud = Scan(scene, time_s);
    EXPECT_EQ(PointsOn(cloud, 0).empty(), time_s != 1.5);
    EXPECT_EQ(cloud.truth.objects.empty(), time_s != 1.5);
  }
}

TEST(CastTurn, NoiseAndDropoutAreAsAskedFor) {
  const Scene scene{.objects = {Wall({5, -3}, {5, 3})}, .sensor = {.range_noise_m = 0.03F, .dropout = 0.2F}};
  const auto exact = PointsOn(Scan({.objects = scene.objects, .sensor = kExactSensor}), 0);
  const auto noisy = PointsOn(Scan(scene), 0);
  double squares = 0;
  for (const Eigen::Vector3f& point : noisy) squares += std::pow(point.norm() * (1 - 4.9F / point.x()), 2);
  EXPECT_NEAR(std::sqrt(squares / noisy.size()), 0.03, 0.002);
  EXPECT_NEAR(static_cast<double>(noisy.size()) / exact.size(), 0.8, 0.03);
}

TEST(CastTurn, NoddingVehicleSeesTheGroundTilt) {
  const Scene scene{.sensor = kExactSensor, .vehicle = {.pitch_amplitude_rad = 0.05F, .pitch_period_s = 100}};
  const Eigen::AngleAxisf pitch(0.05F, Eigen::Vector3f::UnitY());
  const auto ground = PointsOn(Scan(scene, 25), kHitGround);
  ASSERT_FALSE(ground.empty());
  for (const Eigen::Vector3f& point : ground) ASSERT_NEAR((pitch * point).z(), -std::cos(0.05), 1e-3);
}

// Culling must lose nothing, and each column must be cast at its own time.
TEST(CastTurn, MovingBoxIsHitByExactlyTheBeamsThatCrossIt) {
  const auto property = [] {
    const auto pick = [](int limit) {
      return *rc::gen::resize(100, rc::gen::inRange(-100, 101)) * limit / 100.0;
    };
    const Motion box{.x_m = pick(12), .y_m = pick(12), .vx_mps = pick(15), .vy_mps = pick(15)};
    const double own_mps = std::abs(pick(15));
    const Mount mount{.position_m = {0, 0, 5},
                      .roll_rad = static_cast<float>(pick(1)),
                      .pitch_rad = static_cast<float>(pick(1))};
    const Scene scene{.objects = {{.motion = box, .length_m = 6, .width_m = 2, .height_m = 4}},
                      .sensor = {.mount = mount, .range_noise_m = 0, .dropout = 0},
                      .vehicle = {.motion = {.vx_mps = own_mps}}};
    const SimulatedCloud cloud = Scan(scene, 0, 3);
    const Eigen::Matrix3d rotation = mount.Rotation().cast<double>();
    const Eigen::Matrix3d inward =
        Eigen::AngleAxisd(-std::atan2(box.vy_mps, box.vx_mps), Eigen::Vector3d::UnitZ()).matrix();
    int wrong = 0;
    for (int i = 0; i < std::ssize(cloud.hits); ++i) {
      const auto [column, ring] = std::div(i, 48);
      const double time_s = column / 1200.0;
      const double azimuth = Radians(3.0 * column);
      const Eigen::Vector3d beam(std::cos(azimuth), -std::sin(azimuth), std::tan(Radians(ring - 23.5)));
      const Eigen::Array3d step = inward * (rotation * beam);
      const Eigen::Array3d from = inward * Eigen::Vector3d((own_mps - box.vx_mps) * time_s - box.x_m,
                                                           -box.vy_mps * time_s - box.y_m, 3);
      const Eigen::Array3d low = (-Eigen::Array3d(3, 1, 2) - from) / step;
      const Eigen::Array3d high = (Eigen::Array3d(3, 1, 2) - from) / step;
      const double chord = low.max(high).minCoeff() - std::max(0.0, low.min(high).maxCoeff());
      if (std::abs(chord) > 1e-3 && (chord > 0) != (cloud.hits[i] == 0)) ++wrong;
    }
    RC_ASSERT(wrong == 0);
  };
  ExpectProperty(property, 40);
}

}  // namespace
}  // namespace lookout
