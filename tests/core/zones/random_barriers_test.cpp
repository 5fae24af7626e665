#include <gmock/gmock.h>

#include <numbers>

#include "core/zones/zone_trial.hpp"
#include "lab/simulation/dice.hpp"

namespace lookout {
namespace {

// A barrier across the zone rises out of the beams, and stops well under the headroom.
ZoneHistory BarrierRises(Shape shape, std::uint64_t seed) {
  constexpr double kRisesS = 1.5;
  constexpr float kLengthM = 3;
  Dice dice(seed, 0);
  const float lidar_m = dice.Uniform(0.35F, 1.1F);
  const double rising_s = dice.Uniform(1.2F, 2.5F);
  SceneObject barrier{.shape = shape,
                      .motion = {.x_m = dice.Uniform(0.9F, 1.8F), .heading_rad = std::numbers::pi / 2},
                      .length_m = kLengthM};
  if (shape == Shape::kBox) {
    barrier.width_m = barrier.height_m = 0.08F;
    barrier.lift_m = lidar_m - dice.Uniform(0.05F, 0.2F);
  }
  barrier.lift_changes = {{kRisesS, 1.9F, rising_s}};
  const ZoneTrial trial{.scene = {.objects = OpenYard(), .sensor = LidarAt(lidar_m), .seed = seed},
                        .hazard = {barrier},
                        .zone = Rectangle(0.6F, 2, 0.45F),
                        .seconds = kRisesS + rising_s + 1.5,
                        .options = StartingClear()};
  return trial.Run().After(kRisesS);
}

TEST(RandomBarriers, WhatRisesOutOfTheBeamsKeepsTheZoneShut) {
  for (const Shape shape : {Shape::kBox, Shape::kMeshFence, Shape::kGlass}) {
    for (std::uint64_t seed = 1; seed <= 4; ++seed)
      EXPECT_TRUE(IsNeverClear(BarrierRises(shape, seed)))
          << "shape " << static_cast<int>(shape) << ", seed " << seed;
  }
}

}  // namespace
}  // namespace lookout
