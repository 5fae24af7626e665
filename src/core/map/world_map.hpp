#pragma once

#include <Eigen/Geometry>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/geometry/pose.hpp"
#include "core/map/floor_map.hpp"
#include "core/map/hidden_things.hpp"
#include "core/map/solids.hpp"

namespace lookout {

// Where the vehicle is in the map's frame.
struct MapPose {
  PlanarPose from_above;
  float height_m = 0;
  Eigen::Matrix3f tilt = Eigen::Matrix3f::Identity();  // Turns its axes into level ones.
};

// How far the pose may have slipped in all, which only grows, and which way it does.
struct PoseDoubt {
  float total_m = 0;
  Eigen::Vector2f along = Eigen::Vector2f::UnitX();
  float aside_share = 1;  // Of that, across it.

  // How far something may be from its place, if that was sure when the total stood at `then_m`.
  [[nodiscard]] float Since(float then_m) const {
    constexpr float kMostBlurM = 5;
    return std::min(total_m - then_m, kMostBlurM);
  }
};

// What a lidar and the stages before the map know of one wedge.
struct WedgeFacts {
  Instant time;
  Duration turn_period{};
  float lag_turns = 0;          // Since then.
  bool sees = false;            // Its returns show that the window is free.
  bool has_lost_beams = false;  // Far fewer come back than usual, with no obscurant in sight.
  bool has_settled = true;      // The attitude has, so that the heights of two turns can be compared.
  bool is_hazy = false;
  bool has_flakes = false;  // Something airborne was met in the last turn, in any direction.
  float veil_m = 0;         // What lies beyond is hidden by the air.
  float lidar_height_m = 0;
  float floor_slope = 0;
  float headroom_m = 0;
};

// All that is known of the space around the vehicle: one rolling, bounded store that all lidars feed.
// What comes out depends on the rays and the poses alone.
class WorldMap {
 public:
  // `watched_m` lies around the zones, in the vehicle frame. The map reaches some way beyond, but its cells
  // keep their first size.
  WorldMap(std::size_t lidar_count, const Eigen::AlignedBox2f& watched_m, float step_m);

  void SetWatched(const Eigen::AlignedBox2f& watched_m);
  void SetBody(std::span<const Eigen::AlignedBox3f> body);
  void StartLidar(std::size_t lidar, const BeamLayout& beams, const Mount& mount);

  // Wedges come in the order of the sweep.
  void Add(std::size_t lidar, WedgeNumber number, const Wedge& wedge, const WedgeFacts& facts,
           const MapPose& pose);

  [[nodiscard]] bool IsReviewDue() const;
  // Does the work of a turn.
  void Review();

  // Whether rays have come within a turn. Only then does the map know where the vehicle is.
  [[nodiscard]] bool IsCurrent(Instant now) const {
    return pose_ && now - moment_.time < moment_.turn_period;
  }

  // What the lidars cannot see near the vehicle is empty.
  void Vouch();

  // That, and somebody has seen that nothing is in the area that they were asked about, and that its floor
  // carries. The function tells how far outside it a place in the vehicle frame lies.
  void Confirm(const std::function<float(const Eigen::Vector2f&)>& outside_m);

  // The motion since the last call was known only to within this covariance.
  void Slip(const Eigen::Matrix2f& covariance_m2);

  // The poses from now on do not fit those so far.
  void LoseTrack();

  static constexpr std::size_t kMostSavedBytes = 256 << 10;
  void Save(std::vector<std::byte>& bytes) const;
  // It takes effect with the first rays. Throws InputError.
  void Restore(std::span<const std::byte> bytes);

  [[nodiscard]] const CellGrid& cells() const { return cells_; }
  [[nodiscard]] std::span<const Mark> marks() const { return solids_.marks().all(); }
  [[nodiscard]] const MarkStore& store() const { return solids_.marks(); }
  [[nodiscard]] std::span<const FloorMap::Fault> faults() const { return floor_map_.faults(); }
  [[nodiscard]] const HiddenThings& hidden() const { return hidden_; }
  [[nodiscard]] const MapMoment& moment() const { return moment_; }
  [[nodiscard]] const PoseDoubt& pose_doubt() const { return pose_doubt_; }

  // Under the first lidar, in the vehicle frame.
  [[nodiscard]] float floor_m() const { return floor_m_; }

  // How long after their time the slowest lidar hands its rays on.
  [[nodiscard]] float lag_turns() const { return lag_turns_; }

  // The nearest solid of each slice that lies beyond the map's reach.
  struct FarSolid {
    Eigen::Vector2f place_m = Eigen::Vector2f::Zero();
    Instant time = Instant::min();
  };
  [[nodiscard]] std::span<const FarSolid> far_solids() const { return far_solids_; }

  // False while something is missing for want of room.
  [[nodiscard]] bool is_whole() const;

  // Whether the vehicle leaves no room there for something of this height.
  [[nodiscard]] bool IsFilledByBody(const Eigen::Vector2f& vehicle_place_m, float height_m) const;

  // Whether any beam can have been this high above the floor there, or somebody has vouched.
  [[nodiscard]] bool HasSeenUpTo(const Eigen::Vector2f& place_m, float height_m) const;

 private:
  struct Lidar {
    Eigen::Vector3f position_m = Eigen::Vector3f::Zero();
    FloorWalk walk;
    bool sees = false;  // In the slice so far.
  };

  void AddSlice(std::size_t lidar, int index, const WedgeFacts& facts, const MapPose& pose);
  void Follow(Instant time, const MapPose& pose);
  [[nodiscard]] float VouchedReach() const;
  void AgeStamps(bool are_all_old);
  void TakeBody();
  void TakeSaved();

  float step_m_;
  Eigen::AlignedBox2f watched_m_;
  float blind_reach_m_ = 0;  // The farthest that a blind cone has reached.
  std::vector<Eigen::AlignedBox3f> body_;
  CellGrid cells_;
  HiddenThings hidden_{cells_};
  Solids solids_{cells_, hidden_};
  FloorMap floor_map_;
  std::vector<Lidar> lidars_;
  std::vector<std::unique_ptr<RayView>> views_;  // Null until a lidar's beams are known.
  std::vector<FarSolid> far_solids_;

  MapMoment moment_;
  std::optional<MapPose> pose_;
  MapPose still_pose_;
  PlanarPose parked_;
  PoseDoubt pose_doubt_;
  Instant reviewed_ = Instant::min();
  std::optional<Instant> vouched_;
  Eigen::Vector2f start_m_ = Eigen::Vector2f::Zero();  // Where the first rays came from.
  int aged_row_ = 0;
  float floor_m_ = 0;
  float lag_turns_ = 0;
  std::vector<std::byte> saved_;
};

}  // namespace lookout
