#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "core/geometry/arc.hpp"
#include "core/geometry/directions.hpp"
#include "core/rays/beam_layout.hpp"
#include "core/rays/ray_batch.hpp"
#include "core/segmentation/bump_finder.hpp"
#include "core/segmentation/cell_builder.hpp"
#include "core/segmentation/cell_linker.hpp"
#include "core/segmentation/cluster.hpp"
#include "core/segmentation/cluster_maker.hpp"
#include "core/segmentation/floor_finder.hpp"
#include "core/segmentation/ground_follower.hpp"
#include "core/segmentation/point_label.hpp"
#include "core/segmentation/range_profile.hpp"
#include "core/segmentation/segmenter_options.hpp"
#include "core/segmentation/wedge_sorter.hpp"
#include "core/smoke/smoke_gate.hpp"

namespace lookout {

// Is given each wedge's returns once those of the air are out, in the order of the sweep.
class WedgeSink {
 public:
  virtual ~WedgeSink() = default;

  struct Facts {
    Instant time;
    bool sees = false;  // The returns show that the window is free.
    bool has_airborne = false;
  };
  virtual void OnWedge(WedgeNumber number, const Wedge& wedge, const Facts& facts) = 0;
};

// Separates one lidar's returns into smoke, ground and clusters while its head turns. It takes packets or
// clouds, not both. The first three quarters of a turn are held back until they have shown where the floor
// is.
class Segmenter {
 public:
  Segmenter(const SegmenterOptions& options, const BeamLayout& beams, PointLabelSink* labels = nullptr,
            WedgeSink* wedges = nullptr);

  void Add(const RayBatch& packet);

  // A whole turn in the sensor's frame, in any order.
  void AddCloud(std::span<const Point> cloud, Instant time);

  // The packets have stopped, for now or for good: takes the beam to have left everything.
  void Finish();

  // The clusters that the beam has left since the last call, valid until the next call of any of these.
  std::span<const Cluster> Collect();

  void SetBody(const SegmenterOptions& options);

  // Turns the vehicle's axes into level ones, for the returns that follow.
  void SetTilt(const Eigen::Matrix3f& tilt) { sorter_.SetTilt(tilt); }

  // Of the levelled frame, for correcting the clusters that follow for its motion.
  void SetTwist(const Twist& twist) { cluster_maker_.SetTwist(twist); }

  // The bearings in the levelled frame, counter-clockwise, that the beam has passed since the last `Collect`.
  [[nodiscard]] Arc uncollected() const;

  // When the beam last passed this bearing and could see.
  [[nodiscard]] Instant LastSeen(float bearing_rad) const { return last_seen_[sorter_.SlotAt(bearing_rad)]; }

  // As of the last time that the beam passed this bearing.
  [[nodiscard]] const Visibility& VisibilityAt(float bearing_rad) const {
    return gate_.VisibilityAt(sorter_.SlotAt(bearing_rad));
  }

  [[nodiscard]] const Visibility& VisibilityIn(WedgeNumber number) const {
    return gate_.VisibilityAt(WedgeSlot(number));
  }

  // The directions in which a camera sees smoke.
  void SetVeiled(const Directions& veiled);

  // 1 if the beam moves counter-clockwise, -1 if clockwise, and 0 if each turn is taken as one instant.
  [[nodiscard]] int SweepSense() const {
    return !sorter_.fills_in_order() ? 0 : sorter_.clockwise() ? -1 : 1;
  }

  // False while the first turn is held back.
  [[nodiscard]] bool started() const { return started_; }

  [[nodiscard]] const std::optional<Floor>& floor() const { return floor_finder_.floor(); }

  [[nodiscard]] const FloorFinder& floor_finder() const { return floor_finder_; }

  // Above the ground.
  [[nodiscard]] float headroom_m() const { return Headroom() - (floor() ? 0 : FloorFinder::kUnseenDepthM); }

  // Returns that found no room, since the start. It takes a head that has all but stopped.
  [[nodiscard]] std::uint64_t overflow_count() const { return sorter_.overflow_count(); }

 private:
  void BeginAt(const RayBatch& packet);
  void AdvanceBeam(int wedges, Instant before, const RayBatch& packet);
  void CloseWholeTurn(Instant time);
  void FindFloorAhead();
  void TellGateTheFloor();
  void KeepFloorUpToDate(WedgeNumber just_measured);
  [[nodiscard]] float Headroom() const;
  void RemoveNextGround(Instant time);
  void KeepUpLinking();
  void LinkWaiting();
  void MakeClusters(std::span<const Component> components);

  std::optional<float> headroom_m_;
  float body_over_sensor_m_;  // Of its top. Far below if there is no body.
  float beam_spacing_rad_;
  PointLabelSink* labels_;
  WedgeSink* wedges_;
  WedgeSorter sorter_;
  SmokeGate gate_;
  RangeProfile profile_;
  FloorFinder floor_finder_;
  GroundFollower ground_follower_;
  BumpFinder bump_finder_;
  CellBuilder cell_builder_;
  ObstacleGrid grid_;
  CellLinker linker_;
  ClusterMaker cluster_maker_;

  // The first wedge that the beam has not left behind by the gate's look-ahead, that still has its ground,
  // and that is not linked.
  WedgeNumber beam_ = 0;
  WedgeNumber grounded_ = 0;
  WedgeNumber linked_ = 0;

  WedgeNumber uncollected_wedges_ = 0;
  std::uint32_t turn_ = 0;
  std::array<Instant, kWedgeCount> last_seen_;
  std::optional<Instant> last_packet_;
  bool started_ = false;
  bool whole_turn_waits_ = false;  // The unlinked wedges are a whole turn, to be closed in a circle.
};

}  // namespace lookout
