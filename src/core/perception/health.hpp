#pragma once

#include <array>
#include <bitset>
#include <boost/container/static_vector.hpp>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/base/time.hpp"
#include "core/camera/smoke_view.hpp"
#include "core/geometry/directions.hpp"
#include "core/motion/ego_motion.hpp"
#include "core/rays/lidar_decoder.hpp"
#include "core/segmentation/floor_finder.hpp"

namespace lookout {

constexpr std::size_t kMaxLidars = 8;
constexpr std::size_t kMaxCameras = 4;

enum class Status : std::uint8_t { kBlind, kDegraded, kOk };

enum class Reason : std::uint8_t {
  kNoData,               // Nothing arrives from a lidar.
  kBadData,              // Datagrams arrive, but none is a lidar's.
  kWrongModel,           // Packets arrive from a model that is unknown, or not the configured one.
  kNoReturns,            // Packets arrive, but next to no beam comes back.
  kDirectionsMissing,    // Some directions were not swept in the last turn, or gave no returns.
  kPacketLoss,           // Packets were lost on the way in the last second.
  kOverload,             // Packets were dropped on this host in the last second.
  kCapacity,             // There were more returns or obstacles than there is room for, in the last second.
  kStarting,             // Packets arrive, but the first turn is not yet in.
  kMotionUncertain,      // Nothing fixes the vehicle's own motion, so velocities over ground are in doubt.
  kOdometryStale,        // The vehicle's odometry has stopped coming, and the lidars' own is used.
  kMountMismatch,        // The floor does not lie where the configured mount puts it.
  kNoCalibration,        // The model needs its own calibration file, and has none or one for another model.
  kObscured,             // Smoke, dust, fog or snow hides what lies in some directions.
  kCameraFault,          // A camera gives no usable frames. Its state says why.
  kModelRefused,         // A stored model could not be used. It alone leaves the status OK.
  kFrozenStream,         // A lidar repeats an earlier turn with fresh stamps.
  kLateStream,           // Its packets arrive late, going by their own stamps.
  kWrongRate,            // They arrive faster or slower than their stamps advance.
  kPositionPacketsOnly,  // It sends its position or IMU packets, but none with ranges.
};
constexpr std::size_t kReasonCount = 20;

class Reasons {
 public:
  void Add(Reason reason) { bits_.set(static_cast<std::size_t>(reason)); }
  [[nodiscard]] bool Has(Reason reason) const { return bits_.test(static_cast<std::size_t>(reason)); }
  [[nodiscard]] bool empty() const { return bits_.none(); }
  void operator|=(const Reasons& other) { bits_ |= other.bits_; }
  bool operator==(const Reasons&) const = default;

 private:
  std::bitset<kReasonCount> bits_;
};

enum class Stage : std::uint8_t { kDecode, kGround, kCluster, kClassify, kTrack, kOdometry, kMap };
constexpr std::size_t kStageCount = 7;

// Indexed by Stage.
using StageTimes = std::array<Duration, kStageCount>;

// Datagrams that reached this host and were lost in it, since the start.
struct HostDrops {
  std::uint64_t socket = 0;  // The kernel's receive buffer was full.
  std::uint64_t queue = 0;   // Perception was too far behind.

  bool operator==(const HostDrops&) const = default;
};

// Data packets that came to a lidar's port from an address that is no configured lidar's.
struct Strangers {
  std::uint64_t packets = 0;
  std::uint32_t last_address = 0;  // IPv4, in the host's byte order.

  bool operator==(const Strangers&) const = default;
};

struct LidarHealth {
  Status status = Status::kBlind;
  Reasons reasons;
  std::string_view model{};  // Empty until it is known.
  double turn_rate_hz = 0;
  PacketCounts packets;
  HostDrops drops;
  Strangers strangers{};
  PpsState pps = PpsState::kUnknown;
  std::optional<Floor> floor{};  // Null while it is out of sight.
  RefusedSender refusal{};       // Of the packets last counted as of a wrong model.
};

enum class CameraState : std::uint8_t {
  kStarting,
  kOk,
  kMissing,            // There is no such device, or it was unplugged.
  kDenied,             // This user may not open it.
  kBusy,               // Another program has it.
  kUnsupportedFormat,  // It is no camera, or offers no format that can be read.
  kWrongSize,          // Its calibration is for another size of image.
  kFrozen,             // No frames come, or always the same one.
  kCorruptFrames,      // Its frames cannot be decoded.
  kLate,               // Its frames are too old to pair with the lidar's returns.
};

// Since the start.
struct FrameCounts {
  std::uint64_t used = 0;
  std::uint64_t corrupt = 0;
  std::uint64_t late = 0;

  bool operator==(const FrameCounts&) const = default;
};

struct CameraHealth {
  CameraState state = CameraState::kStarting;
  FrameCounts frames{};
  SmokeView view{};  // Empty unless it is fresh.
};

// How well the lidars see in one direction: the best that any of them does.
struct DirectionSight {
  float range_m = 0;
  float density = 0;
  float nearest_m = 0;  // The edge of the blind cone.
};

// Of commanded velocities, since the start.
struct CommandCounts {
  std::uint64_t accepted = 0;
  std::uint64_t refused = 0;
};

enum class RecordingState : std::uint8_t { kRunning = 1, kFailed = 2, kOff = 3 };

struct Health {
  Status status = Status::kBlind;
  Reasons reasons;
  Directions observed;
  std::array<DirectionSight, kDirectionCount> visibility{};
  boost::container::static_vector<LidarHealth, kMaxLidars> lidars;
  boost::container::static_vector<CameraHealth, kMaxCameras> cameras;
  MotionHealth odometry;
  CommandCounts commands;
  RecordingState recording = RecordingState::kOff;  // Set by the daemon. It has no bearing on the status.
  StageTimes stage_times{};                         // Spent since the snapshot before.
};

}  // namespace lookout
