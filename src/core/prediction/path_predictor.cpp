#include "core/prediction/path_predictor.hpp"

#include <algorithm>
#include <cmath>

namespace lookout {
namespace {

constexpr float kFastestWalkerMps = 3;
constexpr float kLongestWalkerM = 1.3F;
constexpr float kUsualWalkMps = 1.3F;

// However the weights came about, a path that would leave the straight one by more is not believed.
constexpr float kLargestCorrectionM = 4;

// One walk begins at every so many steps. Those between are all but the same.
constexpr int kStepsBetweenWalks = 2;

bool IsWalker(const TrackReport& track) {
  return (track.moving || track.kind == Kind::kPedestrian) && track.kind != Kind::kVehicle &&
         !track.remembered && track.box.length_m < kLongestWalkerM &&
         track.velocity_mps.norm() < kFastestWalkerMps;
}

// The doubt of where it is and how fast, and then what it may yet decide: a walker has strayed by 0.8 m along
// each axis at the end, and whatever is faster in proportion.
void GoStraight(TrackReport& track) {
  static const auto kStrayM =
      (0.1F * Eigen::Array<float, 1, kPathSteps>::LinSpaced(kPathStepS, kPathSteps * kPathStepS).pow(1.35F))
          .eval();
  const auto times_s =
      Eigen::Array<float, 1, kPathSteps>::LinSpaced(kPathStepS, kPathSteps * kPathStepS).eval();
  const float place_m2 = track.covariance.diagonal().head<2>().mean();
  const float velocity_m2ps2 = track.covariance.diagonal().tail<2>().mean();
  const float pace = std::max(track.velocity_mps.norm() / kUsualWalkMps, 1.0F);
  PredictedPath& path = track.path.emplace();
  path.places_m = (track.velocity_mps * times_s.matrix()).colwise() + track.box.centre_m;
  path.sigmas_m = (place_m2 + velocity_m2ps2 * times_s.square() + (pace * kStrayM).square()).sqrt();
}

}  // namespace

PathPredictor::PathPredictor() {
  pasts_.reserve(kMostWalkers);
  ids_.reserve(kMostWalkers);
  crowd_.reserve(kMostWalkers);
  walks_.reserve(kMostWalkers);
}

// Who is new is taken to have always gone as they do now.
void PathPredictor::FindPasts(const Eigen::Isometry2d& into_world, std::span<TrackReport> tracks) {
  ids_.resize(pasts_.size());
  for (Past& past : pasts_) past.report = nullptr;
  for (TrackReport& track : tracks) {
    if (!IsWalker(track)) continue;
    const auto found = std::ranges::find(ids_, track.id);
    if (found != ids_.end()) {
      pasts_[found - ids_.begin()].report = &track;
    } else if (pasts_.size() < kMostWalkers) {
      Past& past = pasts_.emplace_back();
      past.report = &track;
      past.strides_m.colwise() = into_world.linear().cast<float>() * track.velocity_mps * kPathStepS;
      ids_.push_back(track.id);
    }
  }
  for (std::size_t i = pasts_.size(); i-- > 0;) {
    if (pasts_[i].report != nullptr) continue;
    pasts_[i] = pasts_.back();
    pasts_.pop_back();
    ids_[i] = ids_.back();
    ids_.pop_back();
  }
}

void PathPredictor::TakeStep(Past& past, const Eigen::Vector2d& place_m) {
  if (past.steps > 0) {
    past.strides_m.leftCols<kPastStrides - 1>() = past.strides_m.rightCols<kPastStrides - 1>().eval();
    past.strides_m.rightCols<1>() = (place_m - past.place_m).cast<float>();
  }
  past.place_m = place_m;
  // A guess must not be learned from.
  past.steps = Seconds(past.report->unseen) > kPathStepS ? 1 : past.steps + 1;
}

void PathPredictor::Judge(Past& past, const Pending& newest) {
  for (int age = 1; age <= std::min(past.steps - 1, kPathSteps); ++age) {
    Pending& pending = past.pending[(past.steps - age) % kPathSteps];
    const Eigen::Vector2f way_m = (past.place_m - pending.place_m).cast<float>() - age * pending.stride_m;
    pending.walk.truth_m.col(age - 1) = pending.walk.pulls.into_world.transpose() * way_m;
    if (age == Footpaths::kSteps) footpaths_.Add(pending.place_m, pending.stride_m, way_m);
  }
  Pending& oldest = past.pending[past.steps % kPathSteps];
  if (past.steps > kPastStrides + kPathSteps && past.steps % kStepsBetweenWalks == 0 &&
      !oldest.stride_m.isZero())
    walks_.push_back(oldest.walk);
  oldest = newest;
}

void PathPredictor::Predict(const PathWeights& weights, Instant time, const PlanarPose& pose,
                            std::span<TrackReport> tracks) {
  const Duration step = FromSeconds(kPathStepS);
  if (time >= step_due_ + step) {
    pasts_.clear();
    step_due_ = time;
  }
  const bool takes_step = time >= step_due_;
  const double late_s = Seconds(time - step_due_);
  if (takes_step) step_due_ += step;

  for (TrackReport& track : tracks) {
    if (track.moving) GoStraight(track);
  }
  const Eigen::Isometry2d into_world = pose.Transform();
  const Eigen::Matrix2f turn = into_world.linear().cast<float>();
  FindPasts(into_world, tracks);
  crowd_.clear();
  for (Past& past : pasts_) {
    const TrackReport& track = *past.report;
    const Eigen::Vector2f velocity_mps = turn * track.velocity_mps;
    const Eigen::Vector2d place_m = into_world * track.box.centre_m.cast<double>();
    if (takes_step) TakeStep(past, place_m - late_s * velocity_mps.cast<double>());
    // The filter knows the latest stride better than two places do.
    crowd_.push_back(
        {turn * track.box.centre_m, past.strides_m, footpaths_.At(place_m, velocity_mps * kPathStepS)});
    crowd_.back().strides_m.rightCols<1>() = velocity_mps * kPathStepS;
  }

  walks_.clear();
  for (std::size_t i = 0; i < pasts_.size(); ++i) {
    Past& past = pasts_[i];
    std::optional<PredictedPath>& path = past.report->path;
    if (!path && !takes_step) continue;
    const Pulls pulls = PullsOn(crowd_[i], crowd_);
    if (takes_step) Judge(past, {{ids_[i], pulls, PathOffsets::Zero()}, past.place_m, crowd_[i].stride_m()});
    const PathOffsets corrections_m = Correct(weights, pulls);
    if (path && corrections_m.cwiseAbs().maxCoeff() < kLargestCorrectionM)
      path->places_m += (turn.transpose() * pulls.into_world).lazyProduct(corrections_m);
  }
}

}  // namespace lookout
