#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "lab/simulation/ray_caster.hpp"
#include "lab/simulation/simulated_lidar.hpp"
#include "lab/simulation/vehicle.hpp"

// The expected figures were measured on recordings of real smoke, dust and snow: see docs/simulator.md.

namespace lookout {
namespace {

constexpr int kFanRings = 16;
constexpr int kFanColumns = 200;

auto Between(double low, double high) { return testing::AllOf(testing::Ge(low), testing::Le(high)); }

double MedianOf(std::vector<float> values) {
  if (values.empty()) return NAN;
  std::ranges::sort(values);
  return values[values.size() / 2];
}

// A VLP-16's shots within 20 degrees of straight ahead, for several turns.
struct Fan {
  Fan(const Scene& scene, ReturnMode mode = ReturnMode::kStrongest, double start_s = 0) {
    const LiveScene live(scene);
    MountedSensor viewpoint(live.vehicle, scene.sensor.mount);
    RayCaster caster(live.world, scene, scene.sensor, 0);
    for (int i = 0; i < 8 * kFanColumns * kFanRings; ++i) {
      const int turn = i / kFanRings / kFanColumns;
      const float up_rad = Radians(2.F * static_cast<float>(i % kFanRings) - 15);
      const float left_rad = Radians(0.2F * static_cast<float>(i / kFanRings % kFanColumns) - 20);
      const Eigen::Vector3f direction(std::cos(left_rad), std::sin(left_rad), std::tan(up_rad));
      const double time_s = start_s + 0.1 * turn;
      shots.push_back(
          caster.Cast(viewpoint.InScene({{0, 0, 0}, direction.normalized()}, time_s), time_s, mode));
    }
  }

  template <typename Test>
  [[nodiscard]] double Count(Test test) const {
    return static_cast<double>(std::ranges::count_if(shots, test, &Shot::strongest));
  }

  [[nodiscard]] double ShareOf(ObjectId hit) const {
    return Count([&](const Echo& echo) { return echo.hit == hit; }) / static_cast<double>(shots.size());
  }

  [[nodiscard]] double ShareOfAirborneUpTo(float intensity) const {
    return Count([&](const Echo& echo) {
             return echo.hit == kHitAirborne && std::rint(100 * echo.reflectivity) <= intensity;
           }) /
           Count([](const Echo& echo) { return echo.hit == kHitAirborne; });
  }

  [[nodiscard]] double MedianIntensity(ObjectId hit, float near_m = 0, float far_m = 100) const {
    std::vector<float> values;
    for (const Shot& shot : shots) {
      const Echo& echo = shot.strongest;
      if (echo.hit == hit && echo.range_m > near_m && echo.range_m < far_m)
        values.push_back(100 * echo.reflectivity);
    }
    return MedianOf(values);
  }

  // The median difference in range between shots that far apart, or half their second difference.
  [[nodiscard]] double RangeStepM(ObjectId hit, std::size_t apart, bool is_second = false) const {
    std::vector<float> steps_m;
    for (std::size_t i = 0; i + 2 * apart < shots.size(); ++i) {
      const Echo& a = shots[i].strongest;
      const Echo& b = shots[i + apart].strongest;
      const Echo& c = shots[i + 2 * apart].strongest;
      if (a.hit != hit || b.hit != hit || c.hit != hit) continue;
      steps_m.push_back(std::abs(b.range_m - (is_second ? (a.range_m + c.range_m) / 2 : a.range_m)));
    }
    return MedianOf(steps_m);
  }

  [[nodiscard]] double ShareOfAirborneBesideAirborne() const {
    double pairs = 0;
    for (std::size_t i = kFanRings; i < shots.size(); ++i) {
      pairs += shots[i].strongest.hit == kHitAirborne && shots[i - kFanRings].strongest.hit == kHitAirborne;
    }
    return pairs / Count([](const Echo& echo) { return echo.hit == kHitAirborne; });
  }

  std::vector<Shot> shots;
};

Scene Before(float wall_m, const Air& air) {
  SceneObject wall = Wall({wall_m, -40}, {wall_m, 40}, 20);
  wall.reflectivity = 0.2F;
  return {.objects = {wall}, .sensor = {.mount = {.position_m = {0, 0, 2.2F}}}, .air = air};
}

Air SmokeFrom(float front_m, float visibility_m = 2) {
  return {.plumes = {{.x_m = front_m + 2.2F, .height_m = 6, .visibility_m = visibility_m}}};
}

TEST(LaserWeather, SmokeIsADimRaggedSheetThatChangesFromTurnToTurn) {
  struct Case {
    float front_m;
    double next_ring_m;
  };
  for (const auto& [front_m, next_ring_m] : {Case{1.3F, 0.05}, Case{4, 0.09}, Case{9, 0.14}}) {
    SCOPED_TRACE(front_m);
    const Fan fan(Before(20, SmokeFrom(front_m)));
    EXPECT_THAT(fan.RangeStepM(kHitAirborne, kFanRings, true), Between(0.025, 0.031));
    EXPECT_NEAR(fan.RangeStepM(kHitAirborne, 1), next_ring_m, 0.3 * next_ring_m);
    EXPECT_THAT(fan.RangeStepM(kHitAirborne, std::size_t{kFanRings} * kFanColumns), Between(0.07, 0.14));
    EXPECT_GT(fan.ShareOfAirborneBesideAirborne(), 0.8);
    if (front_m < 2) continue;
    EXPECT_NEAR(fan.ShareOfAirborneUpTo(1), 0.97, 0.01);
    EXPECT_EQ(fan.ShareOfAirborneUpTo(0), 0);
    EXPECT_EQ(fan.ShareOfAirborneUpTo(2), 1);
  }
}

TEST(LaserWeather, SmokeBrightensCloseByAndIsSilentWithinHalfAMetre) {
  const Fan fan(Before(20, SmokeFrom(0.3F)));
  EXPECT_NEAR(fan.MedianIntensity(kHitAirborne, 0.8F, 0.9F), 4, 0.5);
  EXPECT_NEAR(fan.MedianIntensity(kHitAirborne, 0.5F, 0.6F), 10, 1);
  EXPECT_EQ(fan.Count([](const Echo& echo) { return echo.is_heard() && echo.range_m < 0.5F; }), 0);
  EXPECT_GT(Fan(Before(20, SmokeFrom(-1.5F))).ShareOf(kHitLostInAir), 0.98);
}

TEST(LaserWeather, APlumeCastsAShadowOfMissingReturns) {
  const Fan fan(Before(20, SmokeFrom(4)));
  EXPECT_LT(fan.ShareOf(0), 0.15);
  EXPECT_THAT(fan.ShareOf(kHitLostInAir), Between(0.25, 0.7));
  EXPECT_GT(Fan(Before(20, SmokeFrom(4, 0.5F))).ShareOf(kHitLostInAir), 0.6);
}

TEST(LaserWeather, SolidsSeenThroughThinSmokeAreDarkerAndJitterMore) {
  const Fan clear(Before(8, {}));
  const Fan smoky(Before(8, SmokeFrom(2, 10)));
  EXPECT_THAT(smoky.MedianIntensity(0) / clear.MedianIntensity(0), Between(0.1, 0.45));
  EXPECT_THAT(clear.RangeStepM(0, kFanRings, true), Between(0.007, 0.012));
  EXPECT_THAT(smoky.RangeStepM(0, kFanRings, true), Between(0.014, 0.024));
}

TEST(LaserWeather, SmokeThatIsAbsentOrTooFineChangesNoByte) {
  SimulatedLidar clear(Before(8, {}));
  SimulatedLidar smoky(
      Before(8, {.plumes = {{.x_m = 4, .laser_share = 0}, {.x_m = 4, .spell = {.appear_s = 1}}},
                 .fog_visibility_m = 5,
                 .spell = {.appear_s = 1}}));
  for (int i = 0; i < 80; ++i) ASSERT_EQ(clear.NextPacket().bytes, smoky.NextPacket().bytes);
}

TEST(LaserWeather, APlumeDriftsAndEnds) {
  const Scene scene = Before(
      20,
      {.plumes = {
           {.x_m = 6, .y_m = -10, .vy_mps = 1, .spell = {.appear_s = 0, .vanish_s = 11, .growth_s = 0}}}});
  EXPECT_EQ(Fan(scene, ReturnMode::kStrongest, 1).ShareOf(kHitAirborne), 0);
  EXPECT_GT(Fan(scene, ReturnMode::kStrongest, 10).ShareOf(kHitAirborne), 0.2);
  EXPECT_EQ(Fan(scene, ReturnMode::kStrongest, 11.1).ShareOf(kHitAirborne), 0);
}

TEST(LaserWeather, TwoEchoesAreAMetreApartWithTheSolidLast) {
  const Fan fan(Before(4, SmokeFrom(2.5F, 3)), ReturnMode::kDual);
  int pairs = 0;
  for (const auto& [strongest, last, solid_m, solid] : fan.shots) {
    if (strongest.hit == last.hit) continue;
    ++pairs;
    ASSERT_EQ(strongest.hit, kHitAirborne);
    ASSERT_GE(last.range_m, strongest.range_m + 1);
  }
  EXPECT_GT(pairs, 100);
}

TEST(LaserWeather, DustReadsUpToSeven) {
  const Fan fan(Before(20, {.plumes = {{.particles = Particles::kDust, .x_m = 6}}}));
  EXPECT_NEAR(fan.ShareOfAirborneUpTo(1), 0.76, 0.03);
  EXPECT_LT(fan.ShareOfAirborneUpTo(6), 1);
  EXPECT_EQ(fan.ShareOfAirborneUpTo(7), 1);
}

TEST(LaserWeather, FogTakesFarSolidsFirst) {
  EXPECT_GT(Fan(Before(8, {.fog_visibility_m = 40})).ShareOf(0), 0.9);
  EXPECT_EQ(Fan(Before(30, {.fog_visibility_m = 40})).ShareOf(0), 0);
}

TEST(LaserWeather, SnowflakesAreLoneAndDarkWithASolidBehind) {
  const Fan fan(Before(15, {.snow = 0.08F}), ReturnMode::kDual);
  const double flakes = fan.Count([](const Echo& echo) { return echo.hit == kHitAirborne; });
  EXPECT_NEAR(fan.ShareOf(kHitAirborne), 0.08, 0.01);
  EXPECT_NEAR(fan.ShareOfAirborneUpTo(0), 0.98, 0.01);
  EXPECT_LT(fan.ShareOfAirborneBesideAirborne(), 0.12);
  const auto is_usual = [](const Echo& echo) {
    return echo.hit == kHitAirborne && echo.range_m > 4 && echo.range_m < 11;
  };
  EXPECT_NEAR(fan.Count(is_usual) / flakes, 0.9, 0.04);
  const auto has_two = [](const Shot& shot) { return shot.strongest.hit != shot.last.hit; };
  EXPECT_NEAR(std::ranges::count_if(fan.shots, has_two) / flakes, 0.8, 0.06);
}

TEST(LaserWeather, RaindropsAreNearAndWeak) {
  const Fan fan(Before(20, {.rain = 0.03F}));
  EXPECT_THAT(fan.ShareOf(kHitAirborne), Between(0.02, 0.035));
  EXPECT_EQ(fan.ShareOfAirborneUpTo(1), 1);
  EXPECT_EQ(fan.Count([](const Echo& echo) { return echo.hit == kHitAirborne && echo.range_m > 10; }), 0);
}

TEST(LaserWeather, WetGroundIsDarkerAndAnswersLess) {
  const Fan dry(Scene{});
  const Fan wet(Scene{.air = {.rain = 0.01F}});
  EXPECT_THAT(wet.ShareOf(kHitGround) / dry.ShareOf(kHitGround), Between(0.3, 0.6));
  EXPECT_NEAR(wet.MedianIntensity(kHitGround, 3, 5) / dry.MedianIntensity(kHitGround, 3, 5), 0.5, 0.05);
}

TEST(LaserWeather, SprayTrailsItsCarWhileThatIsThere) {
  const Scene scene{
      .objects = {{.shape = Shape::kCar, .motion = {.x_m = 10, .y_m = -20, .vy_mps = 10}, .vanish_s = 5}},
      .air = {.plumes = {
                  {.particles = Particles::kSpray, .x_m = -4, .width_m = 3, .height_m = 2, .follows = 0}}}};
  const World world(scene);
  AirField air(scene, world);
  air.PoseAt(3);
  ASSERT_EQ(air.billows().size(), 1);
  EXPECT_TRUE(air.billows()[0].centre_m.head<2>().isApprox(Eigen::Vector2f(10, 6)));
  air.PoseAt(6);
  EXPECT_TRUE(air.billows().empty());

  EXPECT_EQ(Fan(scene).ShareOf(kHitAirborne), 0);
  const Fan passing(scene, ReturnMode::kStrongest, 2);
  EXPECT_GT(passing.ShareOf(kHitAirborne), 0.03);
  EXPECT_EQ(passing.ShareOfAirborneUpTo(2), 1);
}

TEST(LaserWeather, PacketsAndCloudsTellAirborneFromLost) {
  const Scene scene = Before(20, SmokeFrom(4));
  SimulatedLidar lidar(scene);
  const SimulatedPacket& packet = lidar.NextPacket();
  std::vector<ObjectId> hits(packet.hits.begin(), packet.hits.end());
  for (int i = 0; i < 4; ++i) std::ranges::copy(lidar.NextPacket().hits, std::back_inserter(hits));
  EXPECT_THAT(hits, testing::IsSupersetOf({kHitAirborne, kHitLostInAir}));

  const SimulatedCloud cloud = CastTurn(scene, {.elevations_rad = {-0.1F, 0, 0.1F}}, Radians(1.F));
  for (std::size_t i = 0; i < cloud.hits.size(); ++i) {
    ASSERT_EQ(IsReturn(cloud.points[i]), cloud.hits[i] != kHitNothing && cloud.hits[i] != kHitLostInAir);
  }
}

}  // namespace
}  // namespace lookout
