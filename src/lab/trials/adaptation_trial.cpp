#include <fmt/format.h>

#include <cmath>
#include <random>

#include "core/geometry/pose.hpp"
#include "lab/trials/navigation_trials.hpp"
#include "pilot/navigation/social_module.hpp"

namespace lookout {
namespace {

constexpr int kStepsPerMinute = static_cast<int>(60 / kStepS);
constexpr std::size_t kExamSize = 500;

// People who run, as in a playground, half of them dodging about.
class Runners {
 public:
  explicit Runners(std::uint64_t seed) : random_(seed) {
    for (std::uint64_t id = 1; id <= 10; ++id)
      situation_.people.push_back({.velocity_mps = {2.5F + 0.15F * static_cast<float>(id), 0}, .id = id});
  }

  const Situation& Next() {
    for (Disc& person : situation_.people) {
      const float turn_rad = (person.id % 2 == 0 ? 0.35F : 0.1F) * normal_(random_);
      person.velocity_mps = Eigen::Rotation2Df(turn_rad) * person.velocity_mps;
    }
    situation_.Advance(Eigen::Vector2f::Zero());
    return situation_;
  }

 private:
  std::mt19937_64 random_;
  std::normal_distribution<float> normal_;
  Situation situation_;
};

TrackletStore ExamOfCrossings(std::uint32_t seed) {
  TrackletStore exam(kExamSize);
  for (std::uint64_t number = 0; number < kExamSize; ++number) {
    Crossing crossing({}, seed + number);
    TrackletCutter cutter;
    while (cutter.steps() < 3 * kTrackletSteps) {
      for (const Tracklet& tracklet : cutter.Add(crossing.situation())) exam.Add(tracklet);
      crossing.Step(Eigen::Vector2f::Zero());
    }
  }
  return exam;
}

TrackletStore ExamOfRunners(std::uint64_t seed) {
  TrackletStore exam(kExamSize);
  Runners runners(seed);
  for (TrackletCutter cutter; cutter.steps() < 10 * kStepsPerMinute;) {
    for (const Tracklet& tracklet : cutter.Add(runners.Next())) exam.Add(tracklet);
  }
  return exam;
}

}  // namespace

ScoreTable EvaluateAdaptation(const Policy& policy, std::uint32_t seed, int minutes) {
  const TrackletStore of_crossings = ExamOfCrossings(seed);
  const TrackletStore of_runners = ExamOfRunners(std::uint64_t{seed} + 1);
  ScoreTable table{.key = "adaptation",
                   .title =
                       "The social module's balanced accuracy on other tracklets of each crowd, as it "
                       "watches ten runners",
                   .columns = {{"runners", 3}, {"crossing", 3}}};
  SocialModule social(policy.social);
  Runners runners(seed);
  for (int minute = 0; minute <= minutes; ++minute) {
    table.rows.push_back({fmt::format("minute_{}", minute),
                          {social.BalancedAccuracy(of_runners), social.BalancedAccuracy(of_crossings)}});
    for (int step = 0; minute < minutes && step < kStepsPerMinute; ++step) {
      social.Watch(runners.Next());
      social.Learn();
    }
  }
  return table;
}

}  // namespace lookout
