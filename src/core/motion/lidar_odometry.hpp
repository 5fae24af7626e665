#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/map/empty_space.hpp"
#include "core/motion/map_doubt.hpp"
#include "core/motion/motion_aids.hpp"
#include "core/motion/motion_estimate.hpp"
#include "core/motion/motion_search.hpp"
#include "core/motion/pose_filter.hpp"
#include "core/motion/standstill.hpp"

namespace lookout {

// The vehicle's motion in six degrees of freedom, from a few returns of each turn matched to a map of
// surfaces. Wheels and an IMU help for as long as they agree with it. It allocates only when it is made.
class LidarOdometry {
 public:
  explicit LidarOdometry(std::span<const OdometryLidar> lidars);

  void SetBody(std::span<const Eigen::AlignedBox3f> body);
  void SetFloor(float height_m) { rig_.floor_m = height_m; }

  void Add(std::size_t lidar, const TimedReturns& returns, Duration turn_period);

  // `lidar` is the one that it is built into, if any; else it is along the vehicle's axes.
  void Add(const ImuSample& sample, std::optional<std::size_t> lidar);

  // Takes in the returns so far. `wheels` is null unless they are fresh. Returns true if the motion was far
  // from what was believed.
  bool Update(Instant now, Duration turn_period, const MotionEstimate* wheels);

  [[nodiscard]] const Kinematics& motion() const { return motion_; }
  [[nodiscard]] MotionEstimate estimate() const;

  // Of position and then attitude, along the map's axes.
  [[nodiscard]] Matrix6d PoseCovariance() const;

  [[nodiscard]] bool is_known() const;
  [[nodiscard]] bool is_placed() const { return is_placed_; }
  [[nodiscard]] bool is_adrift() const { return drift_.count > 0; }
  [[nodiscard]] bool is_standing() const { return standstill_.anchor().has_value(); }

  // Whether the last update found its place in the map again.
  [[nodiscard]] bool has_relocated() const { return has_relocated_; }

  [[nodiscard]] const ImuCounts& imu_counts() const { return imu_.counts(); }
  [[nodiscard]] AidState imu_state() const;
  [[nodiscard]] AidState wheel_state(bool were_heard) const {
    return wheel_trust_.StateAt(motion_.time, were_heard);
  }

 private:
  // The most that the spread of the velocity grows to while it is adrift.
  static constexpr double kUnknownSigmaMps = 3;

  struct Lidar {
    ReturnSampler sampler;
    EmptySpace empty_space{};
  };

  [[nodiscard]] float SamplesPerTurn() const;
  [[nodiscard]] bool IsDormant() const;
  [[nodiscard]] bool IsImuTrusted(Instant now) const;
  [[nodiscard]] Eigen::Matrix3d AdriftProjector() const;
  [[nodiscard]] Eigen::Matrix3d VelocityCovariance() const;
  [[nodiscard]] Eigen::Vector3d Weakest(int turned = 0) const;

  void Predict(Instant now, const std::optional<ImuMean>& imu);
  MotionStep Register();
  void FuseGyro(const ImuMean& imu, double seconds);
  void FuseWheels(const MotionEstimate& wheels);
  void JudgeMatches(const MotionStep& step, double turns);
  void JudgeDrift(double seconds);
  void HoldIfStanding(const MotionStep& step, Duration turn_period);
  void ExtendMap();
  void LoseMap();
  bool Gather(Duration turn_period);
  bool Search(Duration turn_period);
  void BeginMap(const Kinematics& motion, Duration turn_period);

  std::vector<Lidar> lidars_;
  SensorRig rig_;
  std::vector<SampledReturn> samples_;   // Since the last update.
  std::vector<SampledReturn> gathered_;  // For a search.

  SurfaceMap map_;
  ScanMatcher matcher_;
  MotionSearch search_;
  PoseFilter filter_;
  Standstill standstill_;
  MapDoubt map_doubt_;
  Kinematics motion_;  // The filter's, or where it stands.

  ImuInbox imu_;
  double imu_agreed_s_ = 0;
  AidTrust gyro_trust_{std::chrono::seconds(10)};
  AidTrust accelerometer_trust_{std::chrono::seconds(10)};
  AidTrust wheel_trust_{std::chrono::seconds(2)};                  // As long as a slip may last.
  Eigen::Vector3d velocity_mended_mps_ = Eigen::Vector3d::Zero();  // By the lidar, lately.
  Instant wheels_used_ = Instant::min();

  std::optional<Instant> start_;
  bool is_placed_ = false;  // In the map.
  bool has_map_ = false;
  bool has_relocated_ = false;
  bool is_ambiguous_ = false;
  Drift drift_{.count = 2};
  double adrift_sigma_mps_ = kUnknownSigmaMps;

  // Of the matches on upright surfaces, in about the last turn.
  float matched_ = 0;
  float fitting_ = 0;
  float holding_ = 0;  // Those that fit, and face the weakest direction.
  Eigen::Matrix2f facing_ = Eigen::Matrix2f::Zero();

  Instant last_sampled_;
  std::optional<Instant> gathering_since_;
  Instant search_due_ = Instant::min();
  Instant contested_until_ = Instant::min();
};

}  // namespace lookout
