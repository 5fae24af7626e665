#include "core/motion/motion_search.hpp"

#include <Eigen/Dense>
#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <cmath>
#include <utility>

namespace lookout {
namespace {

constexpr std::size_t kScratchVoxels = 1 << 14;
constexpr std::size_t kWitnessesOfAFacing = 30;
constexpr std::size_t kFacings =
    6;  // Upright surfaces are sorted by the way they face. The floor comes last.

constexpr int kStartsAside = 3;
constexpr double kStartSpacingM = MotionSearch::kReachM / (kStartsAside + 0.5);
constexpr double kStartTurnRad = Radians(4.5);

// In each round of an alignment the pose is doubted by this share of the spacing of the starts.
constexpr std::array kRoundDoubts{0.7, 0.35, 0.15, 0.04, 0.0, 0.0};
constexpr int kFineRound = 2;

// Two cars or posts may well be travelling along, so it takes a third thing to fix a direction.
constexpr std::size_t kQuorum = 3;
constexpr float kSeparateThingsM = 3;

}  // namespace

MotionSearch::MotionSearch(std::size_t most_samples)
    : scratch_(kScratchVoxels), matcher_(most_samples), is_taken_(kScratchVoxels) {
  witnesses_.reserve((kFacings + 1) * kWitnessesOfAFacing);
  trials_.reserve(3 * (2 * kStartsAside + 1) * (2 * kStartsAside + 1));
}

void MotionSearch::MapOneTurn(std::span<const SampledReturn> turn, const Kinematics& motion,
                              const SensorRig& rig) {
  const Placer placer(motion, rig);
  scratch_.Clear();
  scratch_.TrustAll(motion.time);
  for (const SampledReturn& sample : turn) scratch_.Add(placer.InMap(sample), motion.time, false);
}

Drift MotionSearch::DriftOfMatches(std::span<const SampledReturn> samples, bool fitting_only) const {
  const auto counts = [&](const SurfaceMatch& match) {
    return match.is_upright() && (!fitting_only || match.Fits(match.miss_m));
  };
  Eigen::Matrix2f facing = Eigen::Matrix2f::Zero();
  for (const SurfaceMatch& match : matcher_.matches()) {
    if (counts(match)) facing += match.normal.head<2>() * match.normal.head<2>().transpose();
  }
  const auto has_quorum = [&](const Eigen::Vector2f& direction) {
    boost::container::static_vector<Eigen::Vector2f, kQuorum> things;
    for (const SurfaceMatch& match : matcher_.matches()) {
      const Eigen::Vector2f place_m = samples[match.sample].place_m.head<2>();
      const auto is_near = [&](const Eigen::Vector2f& thing_m) {
        return (thing_m - place_m).norm() < kSeparateThingsM;
      };
      if (counts(match) && std::abs(match.normal.head<2>().dot(direction)) > 0.6F &&
          std::ranges::none_of(things, is_near))
        things.push_back(place_m);
      if (things.size() == kQuorum) return true;
    }
    return false;
  };
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix2f> axes;
  axes.computeDirect(facing);
  const Eigen::Vector2f weakest = axes.eigenvectors().col(0);
  return {!has_quorum(axes.eigenvectors().col(1)) ? 2 : has_quorum(weakest) ? 0 : 1, weakest};
}

// One return of each surface, and no more for one facing than for another: the many walls along a street
// would otherwise outvote the few things that tell how far along it the vehicle is.
Drift MotionSearch::PickWitnesses(std::span<const SampledReturn> turn, const Kinematics& motion,
                                  const SensorRig& rig) {
  MapOneTurn(turn, motion, rig);
  matcher_.Match(turn, Placer(motion, rig), {}, scratch_);
  const auto facing_of = [](const SurfaceMatch& match) {
    const float half_turns = std::atan2(match.normal.y(), match.normal.x()) / std::numbers::pi_v<float> + 2;
    return match.is_upright() ? static_cast<std::size_t>(std::lround(half_turns * kFacings)) % kFacings
                              : kFacings;
  };
  std::array<std::size_t, kFacings + 1> totals{};
  std::ranges::fill(is_taken_, 0);
  for (const SurfaceMatch& match : matcher_.matches()) {
    if (std::exchange(is_taken_[match.voxel], 1) == 0) ++totals[facing_of(match)];
  }
  witnesses_.clear();
  std::array<std::size_t, kFacings + 1> credits{};
  for (const SurfaceMatch& match : matcher_.matches()) {
    if (std::exchange(is_taken_[match.voxel], 0) == 0) continue;
    const std::size_t facing = facing_of(match);
    credits[facing] += std::min(kWitnessesOfAFacing, totals[facing]);
    if (credits[facing] < totals[facing]) continue;
    credits[facing] -= totals[facing];
    witnesses_.push_back(turn[match.sample]);
  }
  return DriftOfMatches(turn, false);
}

MotionSearch::Trial MotionSearch::Align(std::span<const SampledReturn> samples, Kinematics motion,
                                        const SensorRig& rig, SurfaceMap& map, int first_round) {
  const Vector6d spacing =
      (Vector6d() << kStartSpacingM, kStartSpacingM, 0.2, 0.03, 0.03, kStartTurnRad).finished();
  const Matrix6d prior = spacing.cwiseAbs2().cwiseInverse().asDiagonal();
  Drift drift;
  for (const double doubt : std::span(kRoundDoubts).subspan(first_round)) {
    matcher_.Match(samples, Placer(motion, rig), drift, map);
    if (first_round > 0) drift.weakest = DriftOfMatches(samples, false).weakest;
    if (doubt == 0 && first_round == 0) break;
    const MatchEvidence evidence = matcher_.Weigh(MotionStep::Zero(), (spacing * doubt).cwiseAbs2(), false);
    motion.Move(
        (evidence.information.topLeftCorner<6, 6>() + 10 * prior).ldlt().solve(evidence.pull.head<6>()));
  }
  // A post has two matches, which count as one.
  float score = 0;
  const auto matches = matcher_.matches();
  for (std::size_t i = 0; i < matches.size();) {
    float fit = matches[i].is_upright() ? 1 : 0;
    for (const std::uint32_t sample = matches[i].sample; i < matches.size() && matches[i].sample == sample;
         ++i)
      fit *= std::max(1 - matches[i].miss_m * matches[i].miss_m / (9 * matches[i].variance_m2), 0.0F);
    score += fit;
  }
  return {motion, score};
}

MotionSearch::Found MotionSearch::FindPlace(const Kinematics& guess, const SensorRig& rig, SurfaceMap& map) {
  constexpr double kSamePlaceM = 0.5;
  trials_.clear();
  const auto try_from = [&](Kinematics start, const Vector6d& step) {
    start.Move(step);
    trials_.push_back(Align(witnesses_, start, rig, map, 0));
  };
  // A wrong heading spoils every shift alike, so it is found first and the shifts are tried with it.
  for (const double turns : {0, -1, 1, -2, 2}) try_from(guess, Vector6d::Unit(5) * turns * kStartTurnRad);
  Kinematics turned = guess;
  turned.attitude = std::ranges::max_element(trials_, {}, &Trial::score)->motion.attitude;
  for (int x = -kStartsAside; x <= kStartsAside; ++x) {
    for (int y = -kStartsAside; y <= kStartsAside; ++y) {
      if (x * x + y * y <= kStartsAside * kStartsAside + 1)
        try_from(turned, (Vector6d::Unit(0) * x + Vector6d::Unit(1) * y) * kStartSpacingM);
    }
  }

  const Trial best = *std::ranges::max_element(trials_, {}, &Trial::score);
  matcher_.Match(witnesses_, Placer(best.motion, rig), {}, map);
  const auto upright =
      static_cast<float>(std::ranges::count_if(matcher_.matches(), &SurfaceMatch::is_upright));
  Found found{best.motion, DriftOfMatches(witnesses_, true), false, best.score / std::max(upright, 1.0F)};
  for (const Trial& rival : trials_) {
    Eigen::Vector2f apart_m = (rival.motion.position_m - best.motion.position_m).head<2>().cast<float>();
    if (found.drift.count > 0) apart_m -= found.drift.weakest * found.drift.weakest.dot(apart_m);
    if (found.drift.count == 2 || apart_m.norm() < kSamePlaceM) continue;
    // The lead must be a fair share of the surfaces that can tell the two apart.
    const auto telling =
        static_cast<float>(std::ranges::count_if(matcher_.matches(), [&](const SurfaceMatch& match) {
          return match.Fits(match.miss_m) &&
                 std::abs(match.normal.head<2>().dot(apart_m.normalized())) > 0.6F;
        }));
    found.is_ambiguous |= best.score - rival.score < std::max((is_aided_ ? 0.8F : 0.2F) * telling, 2.0F);
  }
  return found;
}

// A wrong twist bends two turns in the same way, so one still fits the other, shifted by one period of the
// error.
std::optional<MotionSearch::Found> MotionSearch::FindTwist(std::span<const SampledReturn> samples,
                                                           Duration turn_period, const Kinematics& guess,
                                                           const SensorRig& rig, int most_adrift) {
  constexpr int kRefinements = 2;
  const auto newer = std::ranges::partition_point(samples, [&](const SampledReturn& sample) {
    return sample.time <= guess.time - turn_period * 99 / 100;
  });
  const std::span before(samples.begin(), newer);
  const std::span last(newer, samples.end());
  const Drift at_best = PickWitnesses(last, guess, rig);
  if (at_best.count > most_adrift) return std::nullopt;

  Kinematics motion = guess;
  const auto take_shift = [&](const Kinematics& shifted, const Drift& drift) {
    Vector6d step = motion.StepTo(shifted);
    const Eigen::Vector3d weakest =
        motion.attitude.conjugate() * Eigen::Vector3d(drift.weakest.x(), drift.weakest.y(), 0);
    if (drift.count == 1) step.head<3>() -= weakest * weakest.dot(step.head<3>());
    if (drift.count == 2) step[0] = step[1] = step[5] = 0;
    motion.Accelerate(step / Seconds(turn_period));
  };
  const auto map_turn_before = [&] { MapOneTurn(before, motion.At(motion.time - turn_period), rig); };

  map_turn_before();
  Found found = FindPlace(motion, rig, scratch_);
  if (found.is_ambiguous) found.drift.count = std::min(found.drift.count + 1, 2);
  found.drift.count = std::max(found.drift.count, at_best.count);
  if (at_best.count == 1) found.drift.weakest = at_best.weakest;
  take_shift(found.motion, found.drift);
  for (int round = 0; round < kRefinements; ++round) {
    map_turn_before();
    take_shift(Align(last, motion, rig, scratch_, kFineRound).motion, found.drift);
  }
  found.motion = motion;
  return found;
}

}  // namespace lookout
