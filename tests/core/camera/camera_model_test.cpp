#include "core/camera/camera_model.hpp"

#include "support/property.hpp"

namespace lookout {
namespace {

struct Lens {
  bool is_fisheye;
  std::array<float, 8> distortion;
  std::array<Eigen::Vector2f, 3> pixels_px;  // Of kPlacesM, by OpenCV 4.6's two projectPoints.

  [[nodiscard]] CameraModel Camera(const Mount& mount = {}) const {
    return {{640, 480, {520, 515}, {325.5F, 236.25F}, is_fisheye, distortion}, mount};
  }
};

constexpr std::array<std::array<float, 3>, 3> kPlacesM{{{4, 1.5F, 0.7F}, {3, -1.6F, -1}, {10, 3, -2.5F}}};

std::vector<Lens> Lenses() {
  return {{false,
           {-0.28F, 0.09F, 0.0012F, -0.0021F, -0.013F},
           {{{138.94F, 150.22F}, {574.97F, 391.18F}, {175.39F, 360.10F}}}},
          {false,
           {0.4F, -0.2F, 0.001F, 0.002F, 0.03F, 0.7F, -0.15F, 0.02F},
           {{{140.27F, 150.64F}, {576.20F, 391.38F}, {176.40F, 359.52F}}}},
          {true,
           {-0.03F, 0.05F, -0.02F, 0.004F},
           {{{141.26F, 151.10F}, {571.81F, 388.71F}, {177.26F, 358.60F}}}}};
}

Eigen::Vector2f PixelOf(const CameraModel& camera, const Eigen::Vector3f& place_m) {
  return camera.Project(place_m).value_or(Eigen::Vector2f::Constant(NAN));
}

TEST(CameraModel, ProjectsAsOpenCvDoes) {
  for (const Lens& lens : Lenses()) {
    EXPECT_EQ(PixelOf(lens.Camera(), {5, 0, 0}), Eigen::Vector2f(325.5F, 236.25F));
    for (std::size_t i = 0; i < kPlacesM.size(); ++i) {
      EXPECT_LT((PixelOf(lens.Camera(), Eigen::Vector3f(kPlacesM[i].data())) - lens.pixels_px[i]).norm(),
                0.01);
    }
  }
}

TEST(CameraModel, APixelsRayProjectsBackOntoIt) {
  const Mount mount{{0.3F, -0.1F, 1.2F}, 0.1F, 0.3F, 2};
  for (const Lens& lens : Lenses()) {
    const CameraModel camera = lens.Camera(mount);
    ExpectProperty([&] {
      const Eigen::Vector2f pixel_px{*rc::gen::resize(100, rc::gen::inRange(0, 640)),
                                     *rc::gen::resize(100, rc::gen::inRange(0, 480))};
      RC_ASSERT((PixelOf(camera, mount.position_m + 7 * camera.Ray(pixel_px)) - pixel_px).norm() < 0.02F);
    });
  }
}

TEST(CameraModel, NothingBehindOrBesideItFoldsIntoThePicture) {
  for (const Lens& lens : Lenses()) {
    const CameraModel camera = lens.Camera();
    for (int degrees = 45; degrees <= 315; ++degrees) {
      const float bearing_rad = Radians(static_cast<float>(degrees));
      EXPECT_FALSE(camera.Project({std::cos(bearing_rad), std::sin(bearing_rad), 0})) << degrees;
    }
    EXPECT_FALSE(camera.Project({0, 0, 0}));
    EXPECT_FALSE(camera.Project({NAN, 0, 0}));
  }
}

TEST(CameraModel, LooksWhereItsMountSays) {
  const CameraModel camera(Intrinsics::Ideal(641, 481, 1), {{0, 0, 1}, 0, Radians(45.0F), Radians(90.0F)});
  EXPECT_LT((PixelOf(camera, {0, 1, 0}) - Eigen::Vector2f(320, 240)).norm(), 0.01);
  EXPECT_GT(PixelOf(camera, {0.2F, 1, 0}).x(), 330);
}

}  // namespace
}  // namespace lookout
