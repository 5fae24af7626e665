#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "pilot/navigation/situation.hpp"
#include "pilot/navigation/social_network.hpp"

namespace lookout {

// Social if its ends lie at least 0.9 of its length apart. Somebody who hardly moves is neither.
std::optional<bool> IsSocial(const Tracklet& tracklet);

// Tracklets by their label. The oldest are dropped.
struct TrackletStore {
  explicit TrackletStore(std::size_t most_of_each) : most(most_of_each) {}

  void Add(const Tracklet& tracklet);

  std::size_t most;
  std::array<std::deque<Tracklet>, 2> by_label;
};

// Cuts the ways of the robot and the people into tracklets.
class TrackletCutter {
 public:
  // Once a step. Returns the people's that it completes.
  std::vector<Tracklet> Add(const Situation& situation);

  // The robot's latest. Its first columns are filled last.
  [[nodiscard]] const Tracklet& own() const { return own_; }
  [[nodiscard]] int steps() const { return steps_; }

 private:
  struct Way {
    Tracklet tracklet;
    int steps = 0;
  };

  std::map<std::uint64_t, Way> ways_;
  Tracklet own_ = Tracklet::Zero();
  int steps_ = 0;
};

// Judges how social each way on would be, and learns that online from the people around the robot (Okunevich
// and others, 2024).
class SocialModule {
 public:
  explicit SocialModule(Weights weights) : weights_(std::move(weights)) {}

  // Once a step.
  void Watch(const Situation& situation);

  // What follows does not go on from what came before.
  void StartAnew() { cutter_ = {}; }

  // Tests itself on the latest tracklets if enough are in, and trains if it does badly. That takes some tens
  // of milliseconds, so it is apart from deciding.
  void Learn();

  // Whether going on at each velocity is social. All are, until the robot has a past.
  std::vector<bool> Judge(std::span<const Eigen::Vector2f> velocities_mps);

  // The mean of the two labels' recalls. Most ways are straight, so plain accuracy would hide a blind spot.
  [[nodiscard]] float BalancedAccuracy(const TrackletStore& store);

  // Each step is on as many of one label as of the other.
  void Train(const TrackletStore& store, int steps, float rate);

  [[nodiscard]] const Weights& weights() const { return weights_; }

 private:
  static constexpr std::size_t kKeptOfEachLabel = 256;

  SocialNetwork network_;
  Weights weights_;
  Adam optimiser_;
  std::mt19937_64 random_{1};
  TrackletCutter cutter_;
  TrackletStore latest_{kKeptOfEachLabel};
  TrackletStore kept_{kKeptOfEachLabel};
  int steps_since_test_ = 0;
};

}  // namespace lookout
