#include "lab/evaluation/crowd.hpp"

#include <algorithm>
#include <array>

#include "lab/simulation/dice.hpp"
#include "lab/simulation/trajectory.hpp"

namespace lookout {
namespace {

constexpr double kStepS = 0.1;
constexpr double kShoulderToShoulderM = 0.6;

using Footsteps = std::vector<Eigen::Vector2d>;  // A place for each step of time.

constexpr float kCrowdRadiusM = 15;

// Where everybody is at each step, in strips of x, so that a walker meets only those nearby.
class Throng {
 public:
  explicit Throng(std::size_t steps) : strips_by_step_(steps) {}

  void Add(const Footsteps& walk) {
    for (std::size_t step = 0; step < walk.size(); ++step) {
      const std::size_t strip = StripOf(walk[step]);
      for (const std::size_t beside : {strip - 1, strip, strip + 1})
        strips_by_step_[step][beside].push_back(walk[step]);
    }
  }

  [[nodiscard]] bool IsTaken(const Eigen::Vector2d& place_m, std::size_t step) const {
    return std::ranges::any_of(strips_by_step_[step][StripOf(place_m)], [&](const Eigen::Vector2d& other_m) {
      return (other_m - place_m).squaredNorm() < kShoulderToShoulderM * kShoulderToShoulderM;
    });
  }

 private:
  static constexpr auto kStrips = static_cast<std::size_t>(2 * kCrowdRadiusM / kShoulderToShoulderM) + 2;

  static std::size_t StripOf(const Eigen::Vector2d& place_m) {
    return static_cast<std::size_t>(
        std::clamp(place_m.x() / kShoulderToShoulderM + kStrips / 2.0, 1.0, kStrips - 2.0));
  }

  std::vector<std::array<std::vector<Eigen::Vector2d>, kStrips>> strips_by_step_;
};

Motion RandomStroll(Dice& dice) {
  Motion motion{.speed_mps = dice.Uniform(0.8F, 1.7F), .loop = true, .head_start_s = dice.Uniform(0, 60)};
  for (int corner = 0; corner < 4; ++corner) {
    const float range_m = kCrowdRadiusM * std::sqrt(dice.Uniform());
    const float bearing_rad = dice.Uniform(0, kFullTurn<float>);
    motion.path.push_back({range_m * std::cos(bearing_rad), range_m * std::sin(bearing_rad),
                           dice.Uniform() < 0.25F ? dice.Uniform(1, 6) : 0});
  }
  return motion;
}

// Up to where it would first run into somebody, or into the robot.
Footsteps FreePartOf(const Motion& motion, std::size_t steps, const Throng& others) {
  constexpr double kRobotRadiusM = 1;
  const Trajectory trajectory(motion);
  Footsteps walk;
  for (std::size_t step = 0; step < steps; ++step) {
    const Eigen::Vector2d place_m = trajectory.At(static_cast<double>(step) * kStepS).pose.position_m;
    if (place_m.norm() < kRobotRadiusM || others.IsTaken(place_m, step)) break;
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
  Throng throng(steps);
  for (int person = 0; person < people; ++person) {
    SceneObject walker{.shape = Shape::kPerson, .height_m = dice.Uniform(1.5F, 1.95F)};
    Footsteps longest;
    for (int tries = 0; tries < kMostTries && longest.size() < steps; ++tries) {
      Motion motion = RandomStroll(dice);
      if (Footsteps walk = FreePartOf(motion, steps, throng); walk.size() >= longest.size()) {
        longest = std::move(walk);
        walker.motion = std::move(motion);
      }
    }
    throng.Add(longest);
    scene.objects.push_back(std::move(walker));
  }
  for (const double side_m : {-kWallM, kWallM}) {
    scene.objects.push_back(Wall({side_m, -kWallM}, {side_m, kWallM}, 8));
    scene.objects.push_back(Wall({-kWallM, side_m}, {kWallM, side_m}, 8));
  }
  return scene;
}

}  // namespace lookout
