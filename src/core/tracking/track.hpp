#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/base/time.hpp"
#include "core/tracking/coverage.hpp"
#include "core/tracking/depth_history.hpp"
#include "core/tracking/kind_belief.hpp"
#include "core/tracking/motion_filter.hpp"
#include "core/tracking/outline.hpp"
#include "core/tracking/shape.hpp"
#include "core/tracking/sighting.hpp"
#include "core/tracking/track_report.hpp"

namespace lookout {

// Where a track should be found at some instant.
struct Expectation {
  Box box;
  double sigma_m = 0;
};

// One obstacle over time, in the odometry frame.
class Track {
 public:
  Track(std::uint64_t id, const Sighting& first);

  [[nodiscard]] Expectation ExpectedAt(Instant time) const;

  // The box that it is reported with, which for a vehicle takes in what was never seen.
  [[nodiscard]] Box WholeAround(const Box& expected) const;

  // A second sighting in the same turn of the same lidar is another fragment of it.
  void Update(Sighting& sighting, const DepthHistory& history, const MatchDoubt& doubt = {});

  // Lowers its existence if the beam has crossed it, no later than `until`, and found nothing of it.
  void NoticeAbsence(const DepthHistory& history, Instant until);

  void UpdateByBox(const Sighting& sighting, const MatchDoubt& doubt);

  // Lowers its existence if a detector saw it last, and not in the frame of this time.
  void NoticeUndetected(Instant time);

  // It seems to move, but has no proof of that: a trailer's ends may both be out of sight.
  [[nodiscard]] bool MayBeTowed() const;

  // Takes the proof of a moving vehicle for its own, if it is in line with it, end to end, at the same pace.
  void KeepUpWith(const Track& vehicle, const Eigen::Vector2d& sensor_m);

  // It has turned out to be a part of another, or must make room.
  void End() { existence_ = 0; }

  // The poses that it was followed by were wrong.
  void ForgetMotion();

  [[nodiscard]] bool IsAliveAt(Instant time) const;
  [[nodiscard]] bool is_reported() const { return lidar_ != kDetector || existence_ >= kLikelyExistence; }

  // `vehicle` is the frame to report in.
  void Report(Instant time, const Viewpoint& vehicle, double vehicle_heading_rad, TrackReport& report) const;

  [[nodiscard]] bool WasSeenInTurnOf(const Sighting& sighting) const {
    return lidar_ == sighting.lidar &&
           sighting.time - seen_ < std::min(turn_period_, sighting.turn_period) / 2;
  }

  [[nodiscard]] const Eigen::Vector2d& position_m() const { return box_.centre_m; }  // When last seen.
  [[nodiscard]] double length_m() const { return box_.length_m(); }
  [[nodiscard]] float bottom_m() const { return coverage_.all().bottom_m; }
  [[nodiscard]] float top_m() const { return coverage_.all().top_m; }
  [[nodiscard]] bool IsFragment(std::uint32_t point_count) const {
    return 3 * point_count < usual_point_count_;
  }
  // The bulk of a vehicle may come after a fragment of it.
  [[nodiscard]] bool awaits_bulk() const {
    return IsFragment(point_count_) && (is_vehicle() || kind() == Kind::kVehicle);
  }
  [[nodiscard]] float usual_point_count() const { return usual_point_count_; }
  [[nodiscard]] Instant seen_alone() const { return seen_alone_; }
  [[nodiscard]] bool is_established() const { return sighting_count_ >= kSightingsToEstablish; }
  [[nodiscard]] const KindProbabilities& kinds() const { return kind_.probabilities(); }
  [[nodiscard]] Kind kind() const { return kind_.kind(); }
  [[nodiscard]] std::uint64_t id() const { return id_; }
  [[nodiscard]] bool has_travelled() const { return kind_.has_travelled(); }
  [[nodiscard]] Eigen::Vector2d travel_mps() const;  // Zero unless it is moving.
  [[nodiscard]] bool is_moving() const { return moving_; }
  [[nodiscard]] bool is_long_mover() const { return moving_ && IsLongMover(box_, travel_mps()); }
  [[nodiscard]] bool is_compact() const;
  [[nodiscard]] bool is_vehicle() const;
  [[nodiscard]] bool may_be_person() const;

 private:
  static constexpr std::uint32_t kSightingsToEstablish = 3;
  static constexpr float kLikelyExistence = 0.5F;

  void StartFilter(const Sighting& sighting);
  [[nodiscard]] bool StartsAnew(const Sighting& sighting) const;
  void Confirm(float belief);
  [[nodiscard]] std::optional<Location> LocateByOutline(const Sighting& sighting) const;
  void Follow(const Sighting& sighting, Location location, const MatchDoubt& doubt);
  [[nodiscard]] bool HasPace() const;
  [[nodiscard]] bool HasProof() const;
  void JudgeMotion(const Sighting& sighting, const DepthHistory& history);
  [[nodiscard]] bool IsPassingWhole(const Sighting& sighting, const DepthHistory& history) const;
  void Reshape(const Sighting& sighting, const DepthHistory& history);
  [[nodiscard]] bool IsSeenThrough(const DepthHistory& history) const;

  [[nodiscard]] Coverage::Relation RelationOf(const Sighting& sighting) const;
  void Record(const Sighting& sighting);
  [[nodiscard]] float ScoreAt(float range_m) const;
  [[nodiscard]] Agility agility() const;

  // What every sweep asks of every track comes first, to share a few cache lines.
  Instant seen_;
  Instant missed_;
  Duration turn_period_{};  // Of the lidar that saw it last.
  Duration patience_{};     // How long it may go unseen.
  float existence_ = 0;
  std::uint32_t sighting_count_ = 0;
  Box box_;
  MotionFilter filter_;  // At `seen_`.
  bool moving_ = false;

  int motion_score_ = 0;
  std::uint64_t id_ = 0;
  Instant born_;
  Instant seen_alone_;  // In a cluster that it shared with no other.
  Instant viewed_;      // As more than a speck.
  std::size_t lidar_ = 0;
  KindBelief kind_;
  float score_ = 0;
  Box reported_box_;
  float heading_rad_ = 0;
  float seen_length_m_ = 0;
  std::uint32_t point_count_ = 0;
  float usual_point_count_ = 0;
  bool is_piece_ = false;
  Coverage coverage_;
};

}  // namespace lookout
