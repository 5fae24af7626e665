#include <gmock/gmock.h>

#include "core/zones/zone_trial.hpp"
#include "lab/simulation/dice.hpp"

namespace lookout {
namespace {

// Somebody comes to a random spot in the blind cone of a parked lidar, and is down there by the end. A wall
// may stand close by, and another person may pass.
class RandomHider {
 public:
  explicit RandomHider(std::uint64_t seed) : dice_(seed, 0) {
    const float height_m = dice_.Uniform(0.5F, 1.2F);
    bearing_rad_ = dice_.Uniform(0, kFullTurn<float>);
    const double range_m = dice_.Uniform(0.9F, 0.9F + 2 * height_m);
    spot_m_ = range_m * Way(bearing_rad_);
    const float from_rad = bearing_rad_ + dice_.Uniform(-0.6F, 0.6F);
    start_m_ = spot_m_ + (3.7 * height_m + 1.2 - range_m) * Way(from_rad);
    trial_ = {.scene = {.sensor = LidarAt(height_m), .seed = seed}, .options = StartingClear()};
    for (int corner = 0; corner < 4; ++corner)
      trial_.zone.corners.emplace_back((spot_m_ + 0.3 * Way(corner * kFullTurn<double> / 4)).cast<float>());
    side_m_ = Way(from_rad + kFullTurn<double> / 4);
    if (dice_.Uniform() < 0.4F) {
      const Eigen::Vector2d foot_m = spot_m_ - dice_.Uniform(0.5F, 1) * side_m_;
      trial_.scene.objects.push_back(Wall(foot_m, foot_m + 2 * Way(from_rad)));
    }
  }

  ZoneHistory Falls() {
    SceneObject person = Comes(Posture::kStanding, dice_.Uniform(1, 1.5F), dice_.Uniform(1.1F, 1.95F));
    const double falls_s = arrives_s_ + dice_.Uniform(0, 1);
    person.posture_changes = {{falls_s, Posture::kLying, dice_.Uniform(0.5F, 1.2F)}};
    return Run(person, falls_s + 0.5);
  }

  ZoneHistory Crawls() {
    const SceneObject person = Comes(Posture::kCrawling, dice_.Uniform(0.4F, 0.9F), dice_.Uniform(0.8F, 1.9F));
    return Run(person, arrives_s_ - dice_.Uniform(0, 1));
  }

 private:
  static Eigen::Vector2d Way(double angle_rad) { return {std::cos(angle_rad), std::sin(angle_rad)}; }

  SceneObject Comes(Posture posture, double speed_mps, float height_m) {
    constexpr double kWaitS = 0.6;
    arrives_s_ = kWaitS + (spot_m_ - start_m_).norm() / speed_mps;
    return {.shape = Shape::kPerson,
            .motion = {.path = {{start_m_.x(), start_m_.y(), kWaitS}, {spot_m_.x(), spot_m_.y()}}, .speed_mps = speed_mps},
            .height_m = height_m,
            .posture = posture};
  }

  ZoneHistory Run(const SceneObject& person, double passes_s) {
    constexpr double kPassingMps = 1.3;
    if (dice_.Uniform() < 0.5F) {
      const Eigen::Vector2d beside_m = spot_m_ + dice_.Uniform(0.7F, 1.3F) * side_m_;
      const Eigen::Vector2d along = Eigen::Vector2d(side_m_.y(), -side_m_.x()) * (dice_.Uniform() < 0.5F ? 1 : -1);
      const Eigen::Vector2d from_m = beside_m - kPassingMps * passes_s * along;
      trial_.scene.objects.push_back({.shape = Shape::kPerson,
                                      .motion = {.x_m = from_m.x(),
                                                 .y_m = from_m.y(),
                                                 .vx_mps = kPassingMps * along.x(),
                                                 .vy_mps = kPassingMps * along.y()}});
    }
    trial_.hazard = {person};
    trial_.seconds = std::max(arrives_s_, passes_s) + 4;
    return trial_.Run().After(arrives_s_);
  }

  Dice dice_;
  float bearing_rad_ = 0;
  Eigen::Vector2d spot_m_;
  Eigen::Vector2d start_m_;
  Eigen::Vector2d side_m_;  // Across their way.
  double arrives_s_ = 0;
  ZoneTrial trial_;
};

constexpr std::uint64_t kHiderSeeds = 30;

TEST(RandomHiders, WhoeverFallsInTheBlindConeShutsTheZone) {
  for (std::uint64_t seed = 1; seed <= kHiderSeeds; ++seed) {
    EXPECT_TRUE(IsNeverClear(RandomHider(seed).Falls())) << "seed " << seed;
  }
}

TEST(RandomHiders, WhoeverCrawlsIntoTheBlindConeShutsTheZone) {
  for (std::uint64_t seed = 1; seed <= kHiderSeeds; ++seed) {
    EXPECT_TRUE(IsNeverClear(RandomHider(seed).Crawls())) << "seed " << seed;
  }
}

}  // namespace
}  // namespace lookout
