#include "evaluation/crowd.hpp"

#include <algorithm>

#include "simulation/dice.hpp"
#include "simulation/trajectory.hpp"

namespace lookout {
namespace {

constexpr double kStepS = 0.1;
constexpr double kShoulderToShoulderM = 0.6;

using Footsteps = std::vector<Eigen::Vector2d>;  // A place for each step of time.

Motion RandomStroll(Dice& dice) {
  constexpr float kRadiusM = 15;
  Motion motion{.speed_mps = dice.Uniform(0.8F, 1.7F), .loop = true, .head_start_s = dice.Uniform(0, 60)};
  for (int corner = 0; corner < 4; ++corner) {
    const float range_m = kRadiusM * std::sqrt(dice.Uniform());
    const float bearing_rad = dice.Uniform(0, kFullTurn<float>);
    motion.path.push_back({range_m * std::cos(bearing_rad), range_m * std::sin(bearing_rad),
                           dice.Uniform() < 0.25F ? dice.Uniform(1, 6) : 0});
  }
  return motion;
}

// Up to where it would first run into somebody, or into the robot.
Footsteps FreePartOf(const Motion& motion, std::size_t steps, const std::vector<Footsteps>& others) {
  constexpr double kRobotRadiusM = 1;
  const Trajectory trajectory(motion);
  Footsteps walk;
  for (std::size_t step = 0; step < steps; ++step) {
    const Eigen::Vector2d place_m = trajectory.At(static_cast<double>(step) * kStepS).pose.position_m;
    const auto is_met = [&](const Footsteps& other) {
      return step < other.size() && (other[step] - place_m).norm() < kShoulderToShoulderM;
    };
    if (place_m.norm() < kRobotRadiusM || std::ranges::any_of(others, is_met)) break;
    walk.push_back(place_m);
  }
  return walk;
}

}  // namespace

Scene CrowdScene(int people, Duration length, std::uint64_t seed) {
  constexpr int kMostTries = 2000;
  constexpr double kWallM = 20;
  const auto steps = static_cast<std::size_t>(Seconds(length) / kStepS) + 1;
  Dice dice(seed, 0);
  Scene scene{.seed = seed};
  std::vector<Footsteps> walks;
  for (int person = 0; person < people; ++person) {
    SceneObject walker{.shape = Shape::kPerson, .height_m = dice.Uniform(1.5F, 1.95F)};
    Footsteps longest;
    for (int tries = 0; tries < kMostTries && longest.size() < steps; ++tries) {
      Motion motion = RandomStroll(dice);
      if (Footsteps walk = FreePartOf(motion, steps, walks); walk.size() >= longest.size()) {
        longest = std::move(walk);
        walker.motion = std::move(motion);
      }
    }
    walks.push_back(std::move(longest));
    scene.objects.push_back(std::move(walker));
  }
  for (const double side_m : {-kWallM, kWallM}) {
    scene.objects.push_back(Wall({side_m, -kWallM}, {side_m, kWallM}, 8));
    scene.objects.push_back(Wall({-kWallM, side_m}, {kWallM, side_m}, 8));
  }
  return scene;
}

}  // namespace lookout
