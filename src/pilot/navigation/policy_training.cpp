#include "pilot/navigation/policy_training.hpp"

#include <cmath>
#include <optional>
#include <ranges>

#include "pilot/navigation/crossing.hpp"
#include "pilot/navigation/orca.hpp"
#include "pilot/navigation/sarl.hpp"

namespace lookout {
namespace {

constexpr float kImitationShare = 0.15F;
constexpr float kImitatedMarginM = 0.3F;
constexpr std::size_t kReplaySize = 100'000;
constexpr int kValueBatchSize = 128;
constexpr int kBatchesPerEpisode = 6;
constexpr float kFirstRate = 1e-3F;
constexpr float kLastRate = 1e-4F;
constexpr float kFirstExploration = 0.15F;
constexpr float kLastExploration = 0.02F;

// How far a target follows what really happened, rather than the next step's estimate.
constexpr float kLambda = 0.8F;

// The policy that acts, and that is kept, is a running average of the one that is trained.
constexpr float kAveragingRate = 0.01F;

constexpr int kSocialStepsPerEpisode = 1;
constexpr std::size_t kSocialExamples = 20'000;

struct Turn {
  Situation foreseen;  // With everybody keeping their velocity.
  float foreseen_reward = 0;
  float reward = 0;
  std::optional<float> best_value;  // Before it. None while imitating.
  bool is_exploring = false;
};

// The value is learned of the situation that was foreseen, not of the one that came. So it allows for how
// people stray from their velocity, which a value of true situations would not.
class Trainer {
 public:
  explicit Trainer(std::uint64_t seed)
      : random_(seed), weights_(network_.plan().Draw(random_)), actor_(weights_) {}

  // Without `exploration` it imitates.
  void Practise(std::optional<float> exploration, float rate) {
    Remember(Play(exploration));
    for (int i = 0; i < kBatchesPerEpisode && !replay_.empty(); ++i) LearnFromReplay(rate);
    actor_.weights() += kAveragingRate * (weights_ - actor_.weights());
  }

  [[nodiscard]] const TrackletStore& tracklets() const { return tracklets_; }
  const Weights& weights() { return actor_.weights(); }

 private:
  // Mostly the usual benchmark, and otherwise any.
  Crossing NextCrossing() {
    constexpr std::uint64_t kFirstSeed = std::uint64_t{1} << 32;
    constexpr int kMostPeople = 10;
    CrossingOptions options;
    if (random_() % 3 == 0)
      options = {static_cast<CrossingShape>(random_() % 2), 1 + static_cast<int>(random_() % kMostPeople)};
    return {options, random_() | kFirstSeed};
  }

  std::vector<Turn> Play(std::optional<float> exploration) {
    Crossing crossing = NextCrossing();
    TrackletCutter cutter;
    std::vector<Turn> turns;
    while (crossing.outcome() == Outcome::kUnderWay) {
      const Situation& now = crossing.situation();
      for (const Tracklet& tracklet : cutter.Add(now)) tracklets_.Add(tracklet);
      if (cutter.steps() % kTrackletSteps == 0) tracklets_.Add(cutter.own());

      Turn& turn = turns.emplace_back(Turn{.foreseen = now, .best_value = {}});
      Eigen::Vector2f velocity_mps;
      if (exploration) {
        const Decision decision = actor_.Decide(now);
        turn.best_value = decision.value;
        turn.is_exploring = std::uniform_real_distribution<float>()(random_) < *exploration;
        velocity_mps = turn.is_exploring ? AnySafeAction(now) : decision.velocity_mps;
      } else {
        velocity_mps = OrcaVelocity(now.robot, now.goal_m, now.people, kImitatedMarginM);
      }
      turn.foreseen.Advance(velocity_mps);
      turn.foreseen_reward = Reward(turn.foreseen, now.LeastGap(velocity_mps));
      turn.reward = crossing.Step(velocity_mps);
    }
    // The clock is no part of a situation.
    if (crossing.outcome() == Outcome::kTimedOut) turns.back().reward = turns.back().best_value.value_or(0);
    return turns;
  }

  Eigen::Vector2f AnySafeAction(const Situation& situation) {
    const std::vector<Eigen::Vector2f> actions = Sarl::SafeActions(situation);
    return actions[random_() % actions.size()];
  }

  void Remember(const std::vector<Turn>& turns) {
    float onward = 0;
    for (const Turn& turn : std::views::reverse(turns)) {
      const float gain = turn.reward + kDiscountPerStep * onward;
      if (!turn.foreseen.HasArrived()) {
        std::pair example(CrowdView(turn.foreseen), (gain - turn.foreseen_reward) / kDiscountPerStep);
        if (replay_.size() < kReplaySize) {
          replay_.push_back(std::move(example));
        } else {
          replay_[oldest_++ % kReplaySize] = std::move(example);
        }
      }
      onward = std::lerp(turn.best_value.value_or(gain), gain, turn.is_exploring ? 0 : kLambda);
    }
  }

  void LearnFromReplay(float rate) {
    std::vector<CrowdView> views;
    Eigen::RowVectorXf targets(kValueBatchSize);
    for (float& target : targets) {
      const auto& [view, value] = replay_[random_() % replay_.size()];
      views.push_back(view);
      if (random_() % 2 == 0) views.back().Mirror();
      target = value;
    }
    const Eigen::RowVectorXf errors = network_.Forward(weights_, views) - targets;
    optimiser_.Step(weights_, network_.Gradient(weights_, errors / kValueBatchSize), rate);
  }

  std::mt19937_64 random_;
  ValueNetwork network_;
  Weights weights_;
  Adam optimiser_;
  Sarl actor_;
  std::vector<std::pair<CrowdView, float>> replay_;
  std::size_t oldest_ = 0;
  TrackletStore tracklets_{kSocialExamples};
};

}  // namespace

Policy TrainPolicy(const PolicyTraining& training, const std::function<void(double)>& on_progress) {
  Trainer trainer(training.seed);
  std::mt19937_64 random(training.seed);
  SocialModule social(SocialNetwork().plan().Draw(random));
  for (int episode = 0; episode < training.episodes; ++episode) {
    const float done = static_cast<float>(episode) / static_cast<float>(training.episodes);
    const float rate = std::lerp(kFirstRate, kLastRate, done);
    trainer.Practise(done < kImitationShare
                         ? std::nullopt
                         : std::optional(std::lerp(kFirstExploration, kLastExploration, done)),
                     rate);
    social.Train(trainer.tracklets(), kSocialStepsPerEpisode, rate);
    on_progress(done);
  }
  return {trainer.weights(), social.weights()};
}

}  // namespace lookout
