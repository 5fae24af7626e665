#pragma once

#include <memory>
#include <vector>

#include "core/base/time.hpp"
#include "core/classification/classifier.hpp"
#include "core/map/planner_grid.hpp"
#include "core/perception/box_inbox.hpp"
#include "core/perception/box_matcher.hpp"
#include "core/perception/camera_monitor.hpp"
#include "core/perception/inputs.hpp"
#include "core/perception/observer.hpp"
#include "core/perception/options.hpp"
#include "core/perception/recent_count.hpp"
#include "core/perception/stopwatch.hpp"
#include "core/perception/taught_kinds.hpp"
#include "core/perception/zone_shaper.hpp"
#include "core/perception/zones_update.hpp"
#include "core/prediction/path_predictor.hpp"
#include "core/tracking/tracker.hpp"

namespace lookout {

class LidarChannel;
class Surroundings;

// The whole pipeline, from datagrams to snapshots. What comes out depends on the calls made and on nothing
// else.
class Perception {
 public:
  Perception(const PerceptionOptions& options, DecoderFactory make_decoder, PerceptionObserver& observer);
  Perception(const Perception&) = delete;
  Perception& operator=(const Perception&) = delete;
  ~Perception();

  // The first data packet to arrive at or after `snapshot_due()` gives a snapshot.
  void Process(const Datagram& datagram);

  void Process(const OdometrySample& sample) { motion_.Add(sample); }

  void Process(const ImuSample& sample) { motion_.Add(sample); }
  void Process(const MotionCommand& command) { zone_shaper_.Add(command); }
  void Process(const CameraReport& report);

  void Process(const LearningUpdate& update);

  void Process(const ZonesUpdate& update);

  void Process(const Confirmation& confirmation);

  // Before any other input, in place of `starts_clear`. Throws InputError if it is damaged.
  void Process(const SavedMap& saved);

  // The near map and what was vouched for. It allocates nothing if `bytes` has room for kMostSavedMapBytes.
  static constexpr std::size_t kMostSavedMapBytes = 256 << 10;
  void SaveMap(std::vector<std::byte>& bytes) const;

  // As of the newest snapshot. It may be called by the observer.
  void DrawGrid(PlannerGrid& grid) const;

  // They are matched to the tracks just after the first snapshot that is no older than their picture.
  void Process(const ImageBoxes& found) { box_inboxes_.at(found.camera).Add(found); }

  // Gives exactly one snapshot.
  void Process(const Cloud& cloud);

  // Says that `now` has come with no more input. Gives a snapshot if `deadline()` has passed.
  void Tick(Instant now);

  // Ends a recording: finishes the last, partial turn and gives a last snapshot of it.
  void Finish();

  // Both are in the past until the first call.
  [[nodiscard]] Instant snapshot_due() const { return snapshot_due_; }
  [[nodiscard]] Instant deadline() const { return snapshot_due_ + kWaitForPacket; }

 private:
  // A snapshot that follows a packet is as fresh as can be, so one is waited for. They come every 1.3 ms at
  // most.
  static constexpr Duration kWaitForPacket = std::chrono::milliseconds(4);

  void PassOnVeils(Instant now);
  void Detect(LidarChannel& lidar);
  void Track();
  void GiveObservations();
  void TakeTeacherLabels();
  void FitMotion(Instant time);
  void FitMotionIfDue(Instant time);
  void ShapeZones(Instant time);
  void ReviewMap(Instant time);
  void Describe(std::span<const LidarChannel* const> trusted);
  void Publish(Instant time);
  void ScheduleAfter(Instant now);

  PerceptionObserver& observer_;
  Duration snapshot_period_;
  bool learns_;
  Stopwatch stopwatch_;

  std::vector<std::unique_ptr<LidarChannel>> lidars_;
  std::vector<CameraMonitor> cameras_;
  Classifier classifier_;
  Sweep sweep_;
  std::vector<Detection> detections_;
  EgoMotion motion_;
  Instant motion_fitted_ = Instant::min();
  Tracker tracker_;
  RecentCount tracker_overflows_;
  std::vector<BoxInbox> box_inboxes_;  // By camera.
  BoxMatcher box_matcher_;
  TaughtKinds taught_kinds_;
  PathPredictor predictor_;
  PathWeights path_weights_;
  ZoneShaper zone_shaper_;
  std::unique_ptr<Surroundings> surroundings_;

  Snapshot snapshot_;
  Instant snapshot_due_;
  bool unpublished_input_ = false;
};

}  // namespace lookout
