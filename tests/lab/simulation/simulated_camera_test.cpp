#include "lab/simulation/simulated_camera.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lookout {
namespace {

constexpr int kPictureWidthPx = 96;
constexpr int kPictureHeightPx = 72;
constexpr int kMiddlePixel = kPictureWidthPx * (kPictureHeightPx + 1) / 2;

Scene FacingAWall(const Air& air = {}, const std::vector<Nuisance>& nuisances = {}) {
  return {.objects = {Wall({10.1, -30}, {10.1, 30}, 20)},
          .air = air,
          .camera = SceneCamera{.intrinsics = Intrinsics::Ideal(kPictureWidthPx, kPictureHeightPx, 1),
                                .noise = 0,
                                .nuisances = nuisances}};
}

SimulatedImage PictureOf(const Scene& scene, double time_s = 0) {
  return SimulatedCamera(scene).Render(Instant{FromSeconds(time_s)});
}

double MeanGrey(const SimulatedImage& picture) {
  const auto& pixels = picture.image.pixels;
  return std::accumulate(pixels.begin(), pixels.end(), 0.0) / static_cast<double>(pixels.size());
}

// The mean step between neighbours in the upper half, where the wall is.
double Roughness(const SimulatedImage& picture) {
  const auto& pixels = picture.image.pixels;
  double sum = 0;
  for (std::size_t i = 1; i < pixels.size() / 2; ++i) sum += std::abs(pixels[i] - pixels[i - 1]);
  return 2 * sum / static_cast<double>(pixels.size());
}

TEST(SimulatedCamera, APictureDependsOnlyOnTheSceneAndTheTime) {
  Scene scene = FacingAWall({.plumes = {{.x_m = 6}}, .snow = 0.05F});
  scene.objects.push_back({.shape = Shape::kBush, .motion = {.x_m = 2}});
  scene.objects.push_back({.shape = Shape::kPerson, .motion = {.x_m = 3, .y_m = -1, .vy_mps = 1}});
  SimulatedCamera camera(scene);
  const auto later = camera.Render(Instant{FromSeconds(2)}).image.pixels;
  const auto earlier = camera.Render(Instant{FromSeconds(1)}).image.pixels;
  EXPECT_EQ(earlier, PictureOf(scene, 1).image.pixels);
  EXPECT_NE(earlier, later);
}

TEST(SimulatedCamera, ThingsAppearWhereTheCameraModelProjectsThem) {
  SceneCamera camera{.intrinsics = Intrinsics::Ideal(kPictureWidthPx, kPictureHeightPx, 1),
                     .mount = {.position_m = {0.5F, 0.2F, 1.2F}, .pitch_rad = 0.1F, .yaw_rad = 0.2F}};
  camera.intrinsics.distortion[0] = -0.2F;
  const SceneObject cube{
      .motion = {.x_m = 5, .y_m = 2.5}, .length_m = 0.3F, .width_m = 0.3F, .height_m = 0.3F, .lift_m = 1.85F};
  // In fog, transmittance tells range.
  const SimulatedImage picture =
      PictureOf({.objects = {cube}, .air = {.fog_visibility_m = 30}, .camera = camera});
  const Eigen::Vector3f place_m(5, 2.5F, 2);
  const Eigen::Vector2f pixel_px =
      CameraModel(camera.intrinsics, camera.mount).Project(place_m).value_or(Eigen::Vector2f::Zero());
  const float transmittance =
      picture.transmittance.at(std::lround(pixel_px.y()) * kPictureWidthPx + std::lround(pixel_px.x()));
  EXPECT_NEAR(-10 * std::log(transmittance), (place_m - camera.mount.position_m).norm() - 0.15, 0.1);
}

TEST(SimulatedCamera, SmokeVeilsWhatIsBehindItAndNotWhatIsBeforeIt) {
  const SimulatedImage clear = PictureOf(FacingAWall());
  EXPECT_THAT(clear.transmittance, testing::Each(1));
  Scene scene =
      FacingAWall({.plumes = {{.x_m = 8, .width_m = 10, .height_m = 12, .laser_share = 0, .shade = 0.9F}}});
  const SimulatedImage white = PictureOf(scene);
  EXPECT_LT(white.transmittance[kMiddlePixel], 0.05);
  EXPECT_GT(white.image.pixels[kMiddlePixel], 180);
  EXPECT_LT(Roughness(white), Roughness(clear) / 2);

  scene.air.plumes[0].shade = 0.1F;
  EXPECT_LT(PictureOf(scene).image.pixels[kMiddlePixel], 40);

  scene.objects.push_back({.shape = Shape::kPole, .motion = {.x_m = 2}});
  EXPECT_EQ(PictureOf(scene).transmittance[kMiddlePixel], 1);
}

TEST(SimulatedCamera, FogLeavesFivePercentAtItsVisibility) {
  const Scene scene = FacingAWall({.fog_visibility_m = 10, .spell = {.appear_s = 1}});
  EXPECT_EQ(PictureOf(scene, 1).transmittance[kMiddlePixel], 1);
  EXPECT_NEAR(PictureOf(scene, 3).transmittance[kMiddlePixel], 0.05, 0.002);
}

TEST(SimulatedCamera, ABlankWallHasNoTexture) {
  Scene scene = FacingAWall();
  EXPECT_GT(Roughness(PictureOf(scene)), 2);
  scene.objects[0].is_blank = true;
  EXPECT_EQ(Roughness(PictureOf(scene)), 0);
}

TEST(SimulatedCamera, NuisancesSpoilThePictureForTheirTimeAndLeaveTheAirClear) {
  using enum Nuisance::Type;
  const SimulatedImage clear = PictureOf(FacingAWall());
  const auto spoilt = [&](Nuisance::Type type) {
    const Scene scene = FacingAWall({}, {{.type = type, .appear_s = 1, .vanish_s = 2}});
    EXPECT_EQ(PictureOf(scene, 2).image.pixels, clear.image.pixels);
    SimulatedImage picture = PictureOf(scene, 1);
    EXPECT_EQ(picture.transmittance, clear.transmittance);
    return picture;
  };
  EXPECT_LT(MeanGrey(spoilt(kDarkness)), 10);
  EXPECT_EQ(std::ranges::max(spoilt(kGlare).image.pixels), 255);
  EXPECT_LT(Roughness(spoilt(kBlur)), 0.7 * Roughness(clear));
  EXPECT_GT(MeanGrey(spoilt(kOverexposure)), 1.5 * MeanGrey(clear));
  EXPECT_LT(MeanGrey(spoilt(kUnderexposure)), 0.5 * MeanGrey(clear));
}

}  // namespace
}  // namespace lookout
