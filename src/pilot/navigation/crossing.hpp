#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "pilot/navigation/situation.hpp"

namespace lookout {

enum class CrossingShape : std::uint8_t { kCircle, kSquare };
enum class Outcome : std::uint8_t { kUnderWay, kArrived, kCollided, kTimedOut };

struct CrossingOptions {
  CrossingShape shape = CrossingShape::kCircle;
  int people = 5;
  bool is_robot_visible = false;  // Else people ignore it.
};

// The benchmark of Chen, Liu, Kreiss and Alahi (2019): the robot crosses 8 m while people, steered by ORCA,
// cross its way.
class Crossing {
 public:
  Crossing(const CrossingOptions& options, std::uint64_t seed);

  // Returns the reward.
  float Step(const Eigen::Vector2f& velocity_mps);

  // When each person arrives, if the robot leaves now.
  [[nodiscard]] std::vector<float> PeoplesTimes() const;

  [[nodiscard]] const Situation& situation() const { return situation_; }
  [[nodiscard]] Outcome outcome() const { return outcome_; }
  [[nodiscard]] float time_s() const { return time_s_; }

 private:
  void AddPerson(const CrossingOptions& options, std::mt19937_64& random);
  void SteerPeople();
  void Advance(const Eigen::Vector2f& velocity_mps);

  bool is_robot_visible_;
  Situation situation_;
  std::vector<Eigen::Vector2f> goals_m_;
  std::vector<float> arrivals_s_;  // Zero until then.
  float time_s_ = 0;
  Outcome outcome_ = Outcome::kUnderWay;
};

}  // namespace lookout
