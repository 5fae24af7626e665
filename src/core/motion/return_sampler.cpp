#include "core/motion/return_sampler.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace lookout {
namespace {

// Anything nearer may be part of the vehicle, and is seen too coarsely over a voxel to be of use.
constexpr float kNearestSampleM = 1;
constexpr float kFarthestSampleM = 80;
constexpr float kFullWeightM = 20;
constexpr float kLowSlope = 0.03F;
constexpr float kFloorWeight = 0.5F;
constexpr float kLookedAtPerSample = 5;
constexpr std::size_t kMostBodyBoxes = 16;

}  // namespace

std::size_t PrimeStride(float slots) {
  constexpr std::array<std::size_t, 14> kPrimes{1, 3, 7, 11, 13, 17, 23, 29, 37, 53, 71, 101, 151, 251};
  return *std::prev(std::upper_bound(kPrimes.begin() + 1, kPrimes.end(), static_cast<std::size_t>(slots)));
}

ReturnSampler::ReturnSampler(std::size_t lidar, const OdometryLidar& options)
    : lidar_(lidar),
      mount_(options.mount.Transform().cast<float>()),
      min_range_m_(std::max(options.min_range_m, kNearestSampleM)),
      max_range_m_(std::min(options.max_range_m, kFarthestSampleM)) {
  body_.reserve(kMostBodyBoxes);
}

void ReturnSampler::SetBody(std::span<const Eigen::AlignedBox3f> body) {
  constexpr float kNoiseM = 0.1F;
  body_.clear();
  for (const Eigen::AlignedBox3f& box : body)
    body_.emplace_back(box.min().array() - kNoiseM, box.max().array() + kNoiseM);
}

void ReturnSampler::Count(const TimedReturns& returns, Duration turn_period) {
  const auto size = static_cast<float>(returns.points.size());
  if (returns.aims.empty()) {
    weight_per_turn_ = size * (slots_ > 0 ? weight_ / slots_ : weight_per_turn_ / slots_per_turn_);
    slots_per_turn_ = std::max(size, 1.0F);
    slots_ = weight_ = 0;
  } else if (!turn_end_ || returns.time >= *turn_end_) {
    const bool is_whole = turn_end_ && returns.time < *turn_end_ + turn_period;
    if (is_whole) std::tie(slots_per_turn_, weight_per_turn_) = std::pair(slots_, weight_);
    turn_end_ = returns.time + turn_period;
    slots_ = weight_ = 0;
  }
  slots_ += size;
}

void ReturnSampler::Sample(const TimedReturns& returns, Duration turn_period, float per_turn,
                           std::optional<float> floor_m, std::vector<SampledReturn>& samples) {
  Count(returns, turn_period);
  const std::size_t stride = PrimeStride(slots_per_turn_ / (kLookedAtPerSample * per_turn));
  const float price = std::max(weight_per_turn_, weight_) / (static_cast<float>(stride) * per_turn);
  const Eigen::Vector3f up = mount_.linear().row(2);
  const float floor_from_sensor_m = floor_m.value_or(-kFarthestSampleM) - mount_.translation().z();
  float weight = 0;
  float credit = credit_;
  for (; next_slot_ < returns.points.size(); next_slot_ += stride) {
    const Point& point = returns.points[next_slot_];
    const Eigen::Vector3f sight_m(point.x_m, point.y_m, point.z_m);
    const float range_m = sight_m.norm();
    const bool is_in_range = range_m > min_range_m_ && range_m < max_range_m_;  // NaN is not.
    if (!is_in_range) continue;
    const bool is_low = up.dot(sight_m) < floor_from_sensor_m + kLowSlope * range_m;
    const float own_weight = std::min(range_m, kFullWeightM) * (is_low ? kFloorWeight : 1);
    weight += own_weight;
    credit += std::min(own_weight, price);
    if (credit < price) continue;
    credit = std::min(credit - price, price);

    const Eigen::Vector3f place_m = mount_ * sight_m;
    const auto holds_it = [&](const Eigen::AlignedBox3f& box) { return box.contains(place_m); };
    if (samples.size() == samples.capacity() || std::ranges::any_of(body_, holds_it)) continue;
    const float before_s = returns.aims.empty() ? 0 : returns.aims[next_slot_].before_s;
    samples.push_back({place_m, lidar_, returns.time - Duration(static_cast<std::int64_t>(before_s * 1e9F))});
  }
  next_slot_ -= returns.points.size();
  credit_ = credit;
  weight_ += weight * static_cast<float>(stride);
}

}  // namespace lookout
