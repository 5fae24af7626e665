#include "pilot/navigation/crossing.hpp"

#include <cmath>

#include "core/geometry/angles.hpp"
#include "pilot/navigation/orca.hpp"

namespace lookout {
namespace {

constexpr float kCircleRadiusM = 4;
constexpr float kSquareSideM = 10;
constexpr float kLeastSpacingM = 0.8F;
constexpr float kTimeLimitS = 24;

}  // namespace

Crossing::Crossing(const CrossingOptions& options, std::uint64_t seed)
    : is_robot_visible_(options.is_robot_visible),
      situation_{.robot = {.place_m = {0, -kCircleRadiusM}},
                 .goal_m = {0, kCircleRadiusM},
                 .straight_m = 2 * kCircleRadiusM} {
  std::mt19937_64 random(seed);
  while (std::ssize(situation_.people) < options.people) AddPerson(options, random);
  arrivals_s_.resize(goals_m_.size());
}

// Draws one, and leaves them out if they are too near another.
void Crossing::AddPerson(const CrossingOptions& options, std::mt19937_64& random) {
  constexpr float kPeopleThatFit = 12;
  const auto between = [&](float low, float high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  const auto is_free = [](const Eigen::Vector2f& one_m, const Eigen::Vector2f& other_m) {
    return (one_m - other_m).norm() >= kLeastSpacingM;
  };
  const float room = std::max(1.0F, static_cast<float>(options.people) / kPeopleThatFit);
  const bool is_circle = options.shape == CrossingShape::kCircle;
  Eigen::Vector2f start_m;
  Eigen::Vector2f goal_m;
  if (is_circle) {
    const float angle_rad = between(0, kFullTurn<float>);
    // A crowd that is too large for the circle spreads outwards from it.
    const float radius_m = kCircleRadiusM * (room > 1 ? between(1, 2 * std::sqrt(room) - 1) : 1);
    start_m = {radius_m * std::cos(angle_rad) + between(-0.5F, 0.5F),
               radius_m * std::sin(angle_rad) + between(-0.5F, 0.5F)};
    goal_m = -start_m;
  } else {
    const float half_m = std::sqrt(room) * kSquareSideM / 2;
    start_m = {between(-half_m, half_m), between(-half_m, half_m)};
    goal_m = {std::copysign(between(0, half_m), -start_m.x()), between(-half_m, half_m)};
  }
  const auto fits_with = [&](const Eigen::Vector2f& other_start_m, const Eigen::Vector2f& other_goal_m) {
    return is_free(start_m, other_start_m) && is_free(is_circle ? start_m : goal_m, other_goal_m);
  };
  bool fits = fits_with(situation_.robot.place_m, situation_.goal_m);
  for (std::size_t i = 0; i < goals_m_.size(); ++i)
    fits = fits && fits_with(situation_.people[i].place_m, goals_m_[i]);
  if (!fits) return;
  situation_.people.push_back({.place_m = start_m, .id = goals_m_.size() + 1});
  goals_m_.push_back(goal_m);
}

void Crossing::SteerPeople() {
  const std::vector<Disc> before = situation_.people;
  std::vector<Disc> others;
  for (std::size_t i = 0; i < before.size(); ++i) {
    others = before;
    others[i] = situation_.robot;
    if (!is_robot_visible_) others.erase(others.begin() + static_cast<std::ptrdiff_t>(i));
    situation_.people[i].velocity_mps = OrcaVelocity(before[i], goals_m_[i], others);
  }
}

void Crossing::Advance(const Eigen::Vector2f& velocity_mps) {
  situation_.Advance(velocity_mps);
  time_s_ += kStepS;
  for (std::size_t i = 0; i < goals_m_.size(); ++i) {
    if (arrivals_s_[i] == 0 && (situation_.people[i].place_m - goals_m_[i]).norm() < kArrivedWithinM)
      arrivals_s_[i] = time_s_;
  }
}

float Crossing::Step(const Eigen::Vector2f& velocity_mps) {
  SteerPeople();
  const float gap_m = situation_.LeastGap(velocity_mps);
  Advance(velocity_mps);
  if (time_s_ >= kTimeLimitS) outcome_ = Outcome::kTimedOut;
  if (situation_.HasArrived()) outcome_ = Outcome::kArrived;
  if (gap_m < 0) outcome_ = Outcome::kCollided;
  return Reward(situation_, gap_m);
}

std::vector<float> Crossing::PeoplesTimes() const {
  constexpr float kLongestWalkS = 120;
  Crossing rest = *this;
  rest.is_robot_visible_ = false;
  while (std::ranges::count(rest.arrivals_s_, 0) > 0 && rest.time_s_ < kLongestWalkS) {
    rest.SteerPeople();
    rest.Advance(Eigen::Vector2f::Zero());
  }
  std::ranges::replace(rest.arrivals_s_, 0.0F, kLongestWalkS);
  return rest.arrivals_s_;
}

}  // namespace lookout
