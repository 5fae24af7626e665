#include "pilot/navigation/social_module.hpp"

namespace lookout {
namespace {

constexpr int kTrackletsBetweenTests = 3;
constexpr float kGoodEnough = 0.9F;
constexpr int kOnlineSteps = 20;
constexpr float kOnlineRate = 0.002F;
constexpr std::size_t kFewestOfEachLabel = 4;

Eigen::Vector4f StateOf(const Disc& disc) {
  return {disc.place_m.x(), disc.place_m.y(), disc.velocity_mps.x(), disc.velocity_mps.y()};
}

}  // namespace

std::optional<bool> IsSocial(const Tracklet& tracklet) {
  constexpr float kShortestM = 0.2F;
  constexpr float kLeastStraightness = 0.9F;
  const auto places_m = tracklet.topRows<2>();
  const float length_m = (places_m.rightCols<kTrackletSteps - 1>() - places_m.leftCols<kTrackletSteps - 1>())
                             .colwise()
                             .norm()
                             .sum();
  if (length_m < kShortestM) return std::nullopt;
  return (places_m.col(kTrackletSteps - 1) - places_m.col(0)).norm() >= kLeastStraightness * length_m;
}

void TrackletStore::Add(const Tracklet& tracklet) {
  const std::optional<bool> label = IsSocial(tracklet);
  if (!label) return;
  std::deque<Tracklet>& shelf = by_label[static_cast<std::size_t>(*label)];
  if (shelf.size() == most) shelf.pop_front();
  shelf.push_back(tracklet);
}

std::vector<Tracklet> TrackletCutter::Add(const Situation& situation) {
  own_.leftCols<kTrackletSteps - 1>() = own_.rightCols<kTrackletSteps - 1>().eval();
  own_.rightCols<1>() = StateOf(situation.robot);
  ++steps_;
  std::vector<Tracklet> complete;
  std::map<std::uint64_t, Way> open;
  for (const Disc& person : situation.people) {
    Way& way = ways_[person.id];
    way.tracklet.col(way.steps) = StateOf(person);
    if (++way.steps == kTrackletSteps) {
      complete.push_back(way.tracklet);
      way.steps = 0;
    }
    open.insert(ways_.extract(person.id));
  }
  ways_ = std::move(open);
  return complete;
}

void SocialModule::Watch(const Situation& situation) {
  for (const Tracklet& tracklet : cutter_.Add(situation)) {
    latest_.Add(tracklet);
    kept_.Add(tracklet);
  }
  // The robot is no example to itself, only a warning.
  if (cutter_.steps() % kTrackletSteps == 0 && IsSocial(cutter_.own()) == false) kept_.Add(cutter_.own());
  ++steps_since_test_;
}

void SocialModule::Learn() {
  if (steps_since_test_ < kTrackletsBetweenTests * kTrackletSteps) return;
  steps_since_test_ = 0;
  const bool has_both = std::min(kept_.by_label[0].size(), kept_.by_label[1].size()) >= kFewestOfEachLabel;
  if (has_both && BalancedAccuracy(latest_) < kGoodEnough) Train(kept_, kOnlineSteps, kOnlineRate);
  latest_.by_label = {};
}

std::vector<bool> SocialModule::Judge(std::span<const Eigen::Vector2f> velocities_mps) {
  std::vector<bool> verdicts(velocities_mps.size(), true);
  if (cutter_.steps() < kPastSteps) return verdicts;
  std::vector<Tracklet> tracklets;
  for (const Eigen::Vector2f& velocity_mps : velocities_mps) {
    Tracklet& tracklet = tracklets.emplace_back();
    tracklet.leftCols<kPastSteps>() = cutter_.own().rightCols<kPastSteps>();
    for (int step = kPastSteps; step < kTrackletSteps; ++step)
      tracklet.col(step) << tracklet.col(step - 1).head<2>() + kStepS * velocity_mps, velocity_mps;
  }
  const Eigen::RowVectorXf logits = network_.Forward(weights_, tracklets, kPastSteps);
  for (Eigen::Index i = 0; i < logits.size(); ++i) verdicts[i] = logits[i] > 0;
  return verdicts;
}

float SocialModule::BalancedAccuracy(const TrackletStore& store) {
  float sum = 0;
  float labels = 0;
  for (const bool label : {false, true}) {
    const std::deque<Tracklet>& shelf = store.by_label[static_cast<std::size_t>(label)];
    if (shelf.empty()) continue;
    const Eigen::RowVectorXf logits = network_.Forward(weights_, std::vector(shelf.begin(), shelf.end()));
    const float called_social = (logits.array() > 0).cast<float>().mean();
    sum += label ? called_social : 1 - called_social;
    ++labels;
  }
  return labels > 0 ? sum / labels : 1;
}

void SocialModule::Train(const TrackletStore& store, int steps, float rate) {
  constexpr int kBatchSize = 32;
  if (store.by_label[0].empty() || store.by_label[1].empty()) return;
  std::vector<Tracklet> batch(kBatchSize);
  Eigen::RowVectorXf labels(kBatchSize);
  for (int step = 0; step < steps; ++step) {
    for (int i = 0; i < kBatchSize; ++i) {
      const std::deque<Tracklet>& shelf = store.by_label[i % 2];
      batch[i] = shelf[random_() % shelf.size()];
      if (random_() % 2 == 0) batch[i](Eigen::seq(1, 3, 2), Eigen::all) *= -1;  // Left for right.
      labels[i] = static_cast<float>(i % 2);
    }
    // Of the cross-entropy.
    const Eigen::RowVectorXf errors =
        0.5F + 0.5F * (0.5F * network_.Forward(weights_, batch).array()).tanh() - labels.array();
    optimiser_.Step(weights_, network_.Gradient(weights_, errors / kBatchSize), rate);
  }
}

}  // namespace lookout
