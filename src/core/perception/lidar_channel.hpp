#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>

#include "core/map/world_map.hpp"
#include "core/motion/ego_motion.hpp"
#include "core/perception/inputs.hpp"
#include "core/perception/lidar_monitor.hpp"
#include "core/perception/mount_check.hpp"
#include "core/perception/observer.hpp"
#include "core/perception/options.hpp"
#include "core/perception/stopwatch.hpp"
#include "core/perception/stream_watch.hpp"
#include "core/rays/lidar_decoder.hpp"
#include "core/segmentation/segmenter.hpp"
#include "core/tracking/sweep.hpp"
#include "core/zones/reach.hpp"

namespace lookout {

// One lidar's way from datagrams or clouds to clusters, and its health.
class LidarChannel : private WedgeSink {
 public:
  LidarChannel(std::size_t index, const PerceptionOptions& options, DecoderFactory make_decoder,
               PerceptionObserver& observer, EgoMotion& motion, WorldMap& map, Stopwatch& stopwatch);

  // Returns whether the datagram brought any data.
  bool Add(const Datagram& datagram);

  // A cloud is given to the odometry first, so that it is levelled by its own attitude.
  void Sample(const Cloud& cloud);
  void Segment(const Cloud& cloud);

  // The directions in which a camera sees smoke.
  void SetVeiled(const Directions& veiled);

  void SetBody(std::span<const Eigen::AlignedBox3f> body);

  // Gives up waiting for the rest of the turn.
  void Finish();
  void FinishIfSilent(Instant now);

  // What the beam has passed since the last `Collect`; a whole turn if it has been finished.
  [[nodiscard]] float uncollected_rad() const;

  // Describes the sweep, all but its poses and detections, and returns its clusters.
  std::span<const Cluster> Collect(const Twist& vehicle_twist, Sweep& sweep);

  // Adds this lidar to `health`. Returns whether what it sees can be trusted.
  bool Assess(Instant now, Health& health);

  // From the lidar to where its lowest beam meets the floor. Infinite if it never does.
  [[nodiscard]] float BlindRange(std::size_t direction) const;

  // Whether its newest packet is frozen, late or at the wrong rate, and so proves nothing.
  [[nodiscard]] bool is_stream_faulty() const { return stream_watch_.fault().has_value(); }

  [[nodiscard]] const Mount& mount() const { return options_.segmenter.mount; }
  [[nodiscard]] std::uint64_t scan_index() const { return scan_index_; }
  [[nodiscard]] Instant newest_time() const { return newest_time_; }
  [[nodiscard]] Duration turn_period() const { return turn_period_; }

 private:
  void Segment(std::span<const RayBatch> packets);
  void OnWedge(WedgeNumber number, const Wedge& wedge, const Facts& facts) override;
  [[nodiscard]] Floor BestFloor() const;
  void Level(Instant time);
  [[nodiscard]] bool has_settled() const { return turns_to_settle_ == 0; }
  void TellMotionTheFloor();
  void StartSegmenter(const BeamLayout& beams);
  [[nodiscard]] bool IsSilent(Instant now) const;

  std::size_t index_;
  LidarOptions options_;
  PerceptionObserver& observer_;
  EgoMotion& motion_;
  WorldMap& map_;
  Stopwatch& stopwatch_;
  PointLabelSink* labels_;

  std::unique_ptr<LidarDecoder> decoder_;
  std::string_view model_;
  float configured_height_m_;  // 0 if it is not known.
  BeamLayout beams_;
  std::unique_ptr<Segmenter> segmenter_;                // Made once the beams are known.
  std::optional<Reach> reach_;                          // Likewise.
  Eigen::Matrix3f tilt_ = Eigen::Matrix3f::Identity();  // Of the newest returns.
  Instant tilt_fits_from_ = Instant::min();
  int turns_to_settle_ = 4;  // Until the odometry has found the attitude.
  Directions veiled_;
  MountCheck mount_check_;
  LidarMonitor monitor_;
  StreamWatch stream_watch_{options_.has_noise};

  std::size_t beams_evidence_ = 0;  // The size of the cloud that the beams were estimated from.
  std::uint64_t cloud_count_ = 0;
  std::uint64_t scan_index_ = 0;
  HostDrops drops_;
  Strangers strangers_;
  Instant newest_time_;
  Instant newest_arrival_;
  Duration turn_period_ = std::chrono::milliseconds(100);
  WedgeNumber hazy_until_ = 0;
  bool mount_is_wrong_ = false;
  bool in_mid_turn_ = false;
  bool just_finished_ = false;
};

}  // namespace lookout
