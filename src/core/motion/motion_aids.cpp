#include "core/motion/motion_aids.hpp"

#include <cmath>
#include <utility>

namespace lookout {
namespace {

constexpr Duration kOldestImuSample = std::chrono::milliseconds(100);
constexpr Duration kEarliestImuSample = std::chrono::milliseconds(20);

}  // namespace

bool ImuInbox::IsSound(const ImuSample& sample) const {
  // A ground vehicle's lie between these. Readings in g, or in degrees a second while it turns, do not.
  constexpr float kLeastMps2 = 3;
  constexpr float kMostMps2 = 40;
  constexpr float kMostRadps = 10;
  // The narrowest range that gyros are set to. At its end a reading has no noise.
  constexpr float kLeastFullScaleRadps = 2;
  const float felt_mps2 = sample.acceleration_mps2.norm();
  const bool is_clipped = last_raw_ && (sample.rate_radps.array().abs() > kLeastFullScaleRadps &&
                                        sample.rate_radps.array() == last_raw_->rate_radps.array())
                                           .any();
  return felt_mps2 > kLeastMps2 && felt_mps2 < kMostMps2 && sample.rate_radps.norm() < kMostRadps &&
         !is_clipped;
}

bool ImuInbox::Add(const ImuSample& sample, std::size_t source, const Eigen::Isometry3f& mount) {
  const bool is_followed =
      !samples_.empty() && sample.arrival - samples_.back().arrival < 5 * kOldestImuSample;
  if (is_followed && source != source_) return false;
  const bool is_sound = IsSound(sample);
  last_raw_ = sample;
  if (!is_sound) {
    ++counts_.invalid;
    return false;
  }
  if (sample.time < sample.arrival - kOldestImuSample || sample.time > sample.arrival + kEarliestImuSample ||
      (is_followed && sample.time <= samples_.back().time)) {
    ++counts_.late;
    return false;
  }
  ++counts_.accepted;
  samples_.push_back({sample.time, sample.arrival, mount.linear() * sample.rate_radps,
                      mount.linear() * sample.acceleration_mps2});
  position_m_ = mount.translation().cast<double>();
  return std::exchange(source_, source) != source;
}

std::optional<ImuMean> ImuInbox::MeanOver(Instant from, Instant to) {
  constexpr double kGyroSigmaRadps = 0.004;
  ImuMean mean{Eigen::Vector3d::Zero(), 0, Eigen::Vector3d::Zero()};
  int count = 0;
  double lag_s = 0;
  for (auto sample = samples_.rbegin(); sample != samples_.rend() && sample->time > from; ++sample) {
    if (sample->time > to) continue;
    mean.rate_radps += sample->rate_radps.cast<double>();
    mean.acceleration_mps2 += sample->acceleration_mps2.cast<double>();
    lag_s += Seconds(from + (to - from) / 2 - sample->time);
    ++count;
  }
  const double seconds = Seconds(to - from);
  if (count == 0 || seconds > Seconds(2 * kOldestImuSample)) {
    last_rate_radps_.reset();
    // Those of a slow sender tell of a moment ago.
    constexpr double kUsualTurningRadps2 = 2;
    if (samples_.empty() || std::chrono::abs(to - samples_.back().time) > kOldestImuSample)
      return std::nullopt;
    const ImuSample& newest = samples_.back();
    return ImuMean{newest.rate_radps.cast<double>(),
                   kGyroSigmaRadps + kUsualTurningRadps2 * (std::abs(Seconds(to - newest.time)) + seconds),
                   newest.acceleration_mps2.cast<double>()};
  }
  mean.rate_radps /= count;
  mean.acceleration_mps2 /= count;

  // The newest samples are still on their way, so the mean is of a slightly earlier time.
  const Eigen::Vector3d change_radps = mean.rate_radps - last_rate_radps_.value_or(mean.rate_radps);
  mean.rate_radps += change_radps * (lag_s / count / seconds);
  mean.rate_sigma_radps = kGyroSigmaRadps + 0.3 * change_radps.norm();
  last_rate_radps_ = mean.rate_radps;
  mean.acceleration_mps2 -=
      (change_radps / seconds).cross(position_m_) + mean.rate_radps.cross(mean.rate_radps.cross(position_m_));
  return mean;
}

}  // namespace lookout
