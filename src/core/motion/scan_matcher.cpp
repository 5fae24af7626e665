#include "core/motion/scan_matcher.hpp"

#include <cmath>
#include <limits>

namespace lookout {
namespace {

// The error that all returns on one surfel share, which no number of them averages away.
constexpr float kSurfelVarianceM2 = 0.015F * 0.015F;

// A normal is off by some degrees, so a smaller part of it along a direction says nothing of that direction.
// Thousands of such parts would otherwise seem to fix the length of a bare corridor.
constexpr float kLeastTellingPart = 0.2F;

// The floor has most returns, and is seldom as flat as they suggest. At full weight it would overrule the
// walls where a ramp begins.
constexpr float kFloorMatchWeight = 0.1F;
constexpr float kGuessWeight = 0.5F;

// A floor's rings travel with the sensor, so it holds only height, roll and pitch.
Eigen::Vector3f TellingPart(Eigen::Vector3f normal, const Drift& drift) {
  if (std::abs(normal.z()) > 0.9F) return {0, 0, normal.z()};
  if (std::abs(normal.z()) < kLeastTellingPart) normal.z() = 0;
  const float along = normal.head<2>().dot(drift.weakest);
  if (std::abs(along) < kLeastTellingPart) {
    normal.head<2>() -= along * drift.weakest;
  } else if (drift.count > 0) {
    normal.setZero();
  }
  return drift.count < 2 ? normal : Eigen::Vector3f::Zero();
}

}  // namespace

Placer::Placer(const Kinematics& motion, const SensorRig& rig)
    : time_(motion.time),
      position_m_(motion.position_m),
      rotation_(motion.attitude.toRotationMatrix().cast<float>()),
      velocity_mps_(motion.velocity_mps.cast<float>()),
      rate_radps_(motion.rate_radps.cast<float>()),
      up_(rig.up),
      tilt_doubt_rad_(rig.tilt_doubt_rad),
      floor_m_(rig.floor_m.value_or(std::numeric_limits<float>::infinity())) {
  for (std::size_t i = 0; i < lidars_m_.size(); ++i) lidars_m_[i] = rotation_ * rig.lidars_m[i];
}

ScanMatcher::ScanMatcher(std::size_t most_samples) : is_mapped_(most_samples) {
  matches_.reserve(2 * most_samples);
}

void ScanMatcher::Match(std::span<const SampledReturn> samples, const Placer& placer, const Drift& drift,
                        SurfaceMap& map) {
  matches_.clear();
  const Eigen::Matrix3f into_vehicle = placer.rotation().transpose();
  for (std::uint32_t i = 0; i < samples.size(); ++i) {
    const SurfaceMap::Hit hit = map.Find(placer.InMap(samples[i]));
    is_mapped_[i] = hit.is_complete ? 1 : 0;
    if (hit.surfel == nullptr) continue;

    const auto slope_along = [&](const Eigen::Vector3f& normal) {
      const Eigen::Vector3f own = into_vehicle * normal;
      const Eigen::Vector3f moment = samples[i].place_m.cross(own);
      return Eigen::Matrix<float, 6, 1>(own.x(), own.y(), own.z(), moment.x(), moment.y(), moment.z());
    };
    const auto add = [&](const Eigen::Vector3f& normal, float variance_m2) {
      matches_.push_back({i, hit.voxel, normal, normal.dot(hit.from_mean_m), variance_m2 + kSurfelVarianceM2,
                          placer.SecondsBefore(samples[i]), hit.is_guess, slope_along(normal),
                          slope_along(TellingPart(normal, drift))});
    };
    const Surfel& surfel = *hit.surfel;
    add(surfel.normal, surfel.variance_m2);
    if (!matches_.back().is_upright())
      matches_.back().weight = kFloorMatchWeight * (hit.is_guess ? kGuessWeight : 1);
    if (surfel.second_variance_m2 > 0)
      add(surfel.normal.cross(Eigen::Vector3f::UnitZ()), surfel.second_variance_m2);
  }
}

void ScanMatcher::DoubtWhatMayBeCarried(std::span<const SampledReturn> samples) {
  constexpr float kCarriedWeight = 0.02F;
  for (SurfaceMatch& match : matches_) {
    if (std::abs(match.slope.x()) > 0.7F && samples[match.sample].MayBeCarried())
      match.weight = kCarriedWeight;
  }
}

MatchEvidence ScanMatcher::Weigh(const MotionStep& step, const Vector6d& doubt, bool with_twist) const {
  using Row = Eigen::Matrix<float, 8, 1>;  // The slope, the miss and a spare, which makes whole vectors.
  const Eigen::Matrix<float, 12, 1> own_step = step.cast<float>();
  const Eigen::Matrix<float, 6, 1> own_doubt = doubt.cast<float>();

  // A return's slope by the twist is that by the pose times its age, so three small sums give all.
  std::array<Eigen::Matrix<float, 8, 6>, 3> sums;
  sums.fill(Eigen::Matrix<float, 8, 6>::Zero());
  for (const SurfaceMatch& match : matches_) {
    const float miss_m = MissAfter(match, own_step);
    const float leeway_m2 = 6 * (match.variance_m2 + match.slope.cwiseAbs2().dot(own_doubt));
    const float belief = leeway_m2 / (leeway_m2 + miss_m * miss_m);
    Row row = Row::Unit(6) * miss_m;
    row.head<6>() = match.trusted_slope;
    const Eigen::Matrix<float, 8, 6> product =
        row * (match.trusted_slope.transpose() * (match.weight * belief * belief / match.variance_m2));
    sums[0] += product;
    if (!with_twist) continue;
    sums[1] -= product * match.before_s;
    sums[2] += product * (match.before_s * match.before_s);
  }

  MatchEvidence evidence;
  const auto square = [&](std::size_t order) { return sums[order].topRows<6>().cast<double>(); };
  evidence.information << square(0), square(1), square(1), square(2);
  evidence.pull << -sums[0].row(6).transpose().cast<double>(), -sums[1].row(6).transpose().cast<double>();
  evidence.pull += evidence.information * step;
  return evidence;
}

}  // namespace lookout
