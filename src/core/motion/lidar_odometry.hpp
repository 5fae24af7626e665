#pragma once

#include <boost/circular_buffer.hpp>
#include <optional>
#include <span>
#include <vector>

#include "core/motion/alignment.hpp"
#include "core/motion/landmark_map.hpp"
#include "core/motion/motion_estimate.hpp"

namespace lookout {

// Finds the vehicle's motion over the ground from the walls and posts that its lidars see. An iterated Kalman
// filter of pose and twist fits the landmarks of the last turn, each at its own instant, to a map of older
// ones.
class LidarOdometry {
 public:
  LidarOdometry();

  void Add(const Cluster& cluster, const KindProbabilities& kinds, const Eigen::Vector2f& sensor_m) {
    FindLandmarks(cluster, kinds, sensor_m, landmarks_);
  }

  // Brings the estimate up to `now`. Returns true if the motion turned out to be far from what was believed,
  // in which case the pose jumps.
  bool Update(Instant now, Duration turn_period);

  // What another source says. It is believed for as long as the landmarks do not fix the motion.
  void Suggest(const Twist& twist);

  // Its pose is zero at the first update.
  [[nodiscard]] const MotionEstimate& estimate() const { return estimate_; }

  // Whether the landmarks have fixed all of the motion lately.
  [[nodiscard]] bool is_fixed() const;

  // Whether the last update has found the pose in the map from before an outage, so that poses from before
  // fit.
  [[nodiscard]] bool has_relocated() const { return has_relocated_; }

 private:
  void Predict(Instant now);
  void MapWhatIsOlderThan(Instant time);
  Alignment Correct(double novelty);
  bool Search(const MotionEstimate& expected, Duration turn_period);
  bool Relocate();
  [[nodiscard]] bool MaySearch() const;
  [[nodiscard]] Placement placement() const { return {estimate_.pose, estimate_.twist, estimate_.time}; }
  [[nodiscard]] std::span<const Landmark> turn_before() const {
    return std::span(landmarks_).first(mapped_count_);
  }
  [[nodiscard]] std::span<const Landmark> last_turn() const {
    return std::span(landmarks_).subspan(mapped_count_);
  }

  std::vector<Landmark> landmarks_;  // Of the last two turns; first those that are in the map.
  std::size_t mapped_count_ = 0;
  LandmarkMap map_;
  LandmarkMap search_map_;

  MotionEstimate estimate_;
  boost::circular_buffer<Placement> past_{16};  // Of the last estimates, in order.
  MotionMatrix covariance_;
  std::optional<Instant> start_;
  std::optional<Instant> last_fixed_;
  bool has_searched_ = false;
  bool is_ambiguous_ = false;  // The fit may be good and yet be a whole post off in each turn.
  // After an outage the pose is a guess, so the map is neither fitted to nor added to until the next search.
  bool is_stranded_ = false;
  bool has_relocated_ = false;
  double searches_left_ = 0;
};

}  // namespace lookout
