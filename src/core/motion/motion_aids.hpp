#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <boost/circular_buffer.hpp>
#include <cstdint>
#include <optional>

#include "core/geometry/pose.hpp"
#include "core/rays/imu_sample.hpp"

namespace lookout {

// How wheel odometry or an IMU stands with the lidar's odometry.
enum class AidState : std::uint8_t {
  kAbsent,  // Nothing has ever come.
  kInUse,
  kStale,         // Nothing usable comes in time.
  kContradicted,  // It disagrees with the lidar: a wheel slips, or the mount or the unit is wrong.
};

// Keeps an aid out for a while once it has disagreed. It goes on being compared meanwhile.
class AidTrust {
 public:
  explicit AidTrust(Duration ban) : ban_(ban) {}

  void Note(bool agrees, Instant now) {
    // One disagreement may be the lidar's fault.
    constexpr int kMostStrikes = 6;
    constexpr int kStrikesOfADisagreement = 3;
    compared_ = now;
    strikes_ = std::clamp(strikes_ + (agrees ? -1 : kStrikesOfADisagreement), 0, kMostStrikes);
    if (strikes_ == kMostStrikes) banned_until_ = now + ban_;
  }

  [[nodiscard]] bool IsTrusted(Instant now) const { return now >= banned_until_; }

  [[nodiscard]] AidState StateAt(Instant now, bool was_ever_heard) const {
    if (!was_ever_heard) return AidState::kAbsent;
    if (now > compared_ + std::chrono::milliseconds(250)) return AidState::kStale;
    return IsTrusted(now) ? AidState::kInUse : AidState::kContradicted;
  }

 private:
  Duration ban_;
  int strikes_ = 0;
  Instant compared_ = Instant::min();
  Instant banned_until_ = Instant::min();
};

// Totals since the start.
struct ImuCounts {
  std::uint64_t accepted = 0;
  std::uint64_t invalid = 0;  // Not finite, saturated, or of a size that suggests the wrong unit.
  std::uint64_t late = 0;     // Too old, out of order, or stamped in the future.
};

// What an IMU read on average over a while, along the vehicle's axes.
struct ImuMean {
  Eigen::Vector3d rate_radps;
  double rate_sigma_radps = 0;
  Eigen::Vector3d acceleration_mps2;  // At the vehicle's origin.
};

// Checks IMU samples, and follows one of the units that send them for as long as it does.
class ImuInbox {
 public:
  // Returns whether it has changed to another unit.
  bool Add(const ImuSample& sample, std::size_t source, const Eigen::Isometry3f& mount);

  // None unless there are samples from about that time.
  std::optional<ImuMean> MeanOver(Instant from, Instant to);

  [[nodiscard]] const ImuCounts& counts() const { return counts_; }

 private:
  [[nodiscard]] bool IsSound(const ImuSample& sample) const;

  std::optional<std::size_t> source_;
  Eigen::Vector3d position_m_ = Eigen::Vector3d::Zero();
  boost::circular_buffer<ImuSample> samples_{256};
  std::optional<ImuSample> last_raw_;
  std::optional<Eigen::Vector3d> last_rate_radps_;
  ImuCounts counts_;
};

}  // namespace lookout
