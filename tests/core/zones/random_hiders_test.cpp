#include <gmock/gmock.h>

#include "core/zones/zone_trial.hpp"
#include "lab/simulation/dice.hpp"

namespace lookout {
namespace {

// Somebody comes to a random spot in the blind cone. A wall may stand close by, and another person may pass.
// With an odd seed the vehicle drives up meanwhile, and the zone counts from when it has stopped.
class RandomHider {
 public:
  explicit RandomHider(std::uint64_t seed) : dice_(seed, 0), drives_(seed % 2 == 1) {
    const float height_m = dice_.Uniform(0.5F, 1.2F);
    const float bearing_rad = drives_ ? dice_.Uniform(-1.2F, 1.2F) : dice_.Uniform(0, kFullTurn<float>);
    const double range_m = dice_.Uniform(0.9F, 0.9F + 2 * height_m);
    spot_m_ = range_m * Way(bearing_rad);
    const float from_rad = bearing_rad + dice_.Uniform(-0.6F, 0.6F);
    start_m_ = spot_m_ + (3.7 * height_m + 1.2 - range_m) * Way(from_rad);
    trial_ = {.scene = {.sensor = LidarAt(height_m), .seed = seed},
              .options = drives_ ? StartingClear({}) : StartingClear()};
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
    const SceneObject person =
        Comes(Posture::kCrawling, dice_.Uniform(0.4F, 0.9F), dice_.Uniform(0.8F, 1.9F));
    return Run(person, arrives_s_ - dice_.Uniform(0, 1));
  }

  // Nobody stays, so from the time that they are out of the cone again the zone should be clear.
  ZoneHistory WalksOn() {
    SceneObject person = Comes(Posture::kStanding, dice_.Uniform(1, 1.5F), dice_.Uniform(1.4F, 1.95F));
    person.motion.path.back().wait_s = dice_.Uniform(0, 1);
    person.motion.path.push_back(person.motion.path.front());
    return Run(person, arrives_s_ + dice_.Uniform(-1, 1)).After(arrives_s_ + 3.5);
  }

 private:
  static Eigen::Vector2d Way(double angle_rad) { return {std::cos(angle_rad), std::sin(angle_rad)}; }

  SceneObject Comes(Posture posture, double speed_mps, float height_m) {
    constexpr double kWaitS = 0.6;
    arrives_s_ = kWaitS + (spot_m_ - start_m_).norm() / speed_mps;
    return {.shape = Shape::kPerson,
            .motion = {.path = {{start_m_.x(), start_m_.y(), kWaitS}, {spot_m_.x(), spot_m_.y()}},
                       .speed_mps = speed_mps},
            .height_m = height_m,
            .posture = posture};
  }

  ZoneHistory Run(const SceneObject& person, double passes_s) {
    constexpr double kPassingMps = 1.3;
    constexpr double kVehicleRadiusM = 0.6;
    const Eigen::Vector2d beside_m = spot_m_ + dice_.Uniform(0.7F, 1.3F) * side_m_;
    const double stops_s = arrives_s_ + (drives_ ? dice_.Uniform(0, 2) : 0);
    const double speed_mps = drives_ ? dice_.Uniform(0.3F, 1) : 0;
    const Eigen::Vector2d depot_m(-speed_mps * stops_s, 0);
    const double gap_m = beside_m.dot(side_m_);
    const double first_gap_m = (beside_m - depot_m).dot(side_m_);
    if (dice_.Uniform() < 0.6F && gap_m * first_gap_m > 0 &&
        std::min(std::abs(gap_m), std::abs(first_gap_m)) > kVehicleRadiusM) {
      const Eigen::Vector2d along =
          Eigen::Vector2d(side_m_.y(), -side_m_.x()) * (dice_.Uniform() < 0.5F ? 1 : -1);
      const Eigen::Vector2d from_m = beside_m - kPassingMps * passes_s * along;
      trial_.scene.objects.push_back({.shape = Shape::kPerson,
                                      .motion = {.x_m = from_m.x(),
                                                 .y_m = from_m.y(),
                                                 .vx_mps = kPassingMps * along.x(),
                                                 .vy_mps = kPassingMps * along.y()}});
    }
    if (drives_) {
      trial_.scene.vehicle.motion = {.path = {{depot_m.x(), 0}, {0, 0}}, .speed_mps = speed_mps};
      std::ranges::copy(OpenYard(), std::back_inserter(trial_.scene.objects));
    }
    trial_.hazard = {person};
    trial_.seconds = std::max(arrives_s_, passes_s) + 4;
    return trial_.Run().After(stops_s);
  }

  Dice dice_;
  bool drives_;
  Eigen::Vector2d spot_m_;
  Eigen::Vector2d start_m_;
  Eigen::Vector2d side_m_;  // Across their way.
  double arrives_s_ = 0;
  ZoneTrial trial_;
};

constexpr std::uint64_t kHiderSeeds = 12;

TEST(RandomHiders, WhoeverFallsInTheBlindConeShutsTheZone) {
  for (std::uint64_t seed = 1; seed <= kHiderSeeds; ++seed) {
    EXPECT_TRUE(IsNeverClear(RandomHider(seed).Falls())) << "seed " << seed;
  }
}

TEST(RandomHiders, NobodyWhoPassesStandsForSomebodyWhoFalls) {
  for (const std::uint64_t seed : {24, 30, 34, 46, 48, 174, 228, 316, 2056})
    EXPECT_TRUE(IsNeverClear(RandomHider(seed).Falls())) << "seed " << seed;
}

TEST(RandomHiders, NobodyWhoLiesUnderTheLowestRingsIsTakenForARamp) {
  for (const std::uint64_t seed : {4036, 4076, 4114})
    EXPECT_TRUE(IsNeverClear(RandomHider(seed).Falls())) << "seed " << seed;
}

TEST(RandomHiders, WhoeverCrawlsIntoTheBlindConeShutsTheZone) {
  for (std::uint64_t seed = 1; seed <= kHiderSeeds; ++seed) {
    EXPECT_TRUE(IsNeverClear(RandomHider(seed).Crawls())) << "seed " << seed;
  }
}

TEST(RandomHiders, ToddlerWhoCreepsTowardsADrivingVehicleIsNotLeftWhereTheBeamsLostThem) {
  for (const std::uint64_t seed : {2013, 2097, 4105})
    EXPECT_TRUE(IsNeverClear(RandomHider(seed).Crawls())) << "seed " << seed;
}

TEST(RandomHiders, WhoeverWalksOutAgainLeavesTheZoneClear) {
  for (std::uint64_t seed = 1; seed <= kHiderSeeds; ++seed) {
    EXPECT_TRUE(IsMostlyClear(RandomHider(seed).WalksOn())) << "seed " << seed;
  }
}

}  // namespace
}  // namespace lookout
