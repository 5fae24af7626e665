#include "io/wire/snapshot_encoder.hpp"

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/json_util.h>

#include <limits>

#include "lookout/v1/snapshot.pb.h"
#include "sensors/velodyne/lidar_model.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

v1::Snapshot Parsed(std::span<const std::byte> bytes) {
  v1::Snapshot message;
  EXPECT_TRUE(message.ParseFromArray(bytes.data(), bytes.size()));
  return message;
}

Snapshot Sample() {
  Snapshot snapshot;
  snapshot.sequence = 2;
  snapshot.scan_index = 3;
  snapshot.time = Instant(40ns);
  snapshot.received = Instant(41ns);
  snapshot.valid_for = 100ms;
  snapshot.ego = {{{1, 2}, 3}, {4, 5}, 6};

  Health& health = snapshot.health;
  health.status = Status::kDegraded;
  health.reasons.Add(Reason::kPacketLoss);
  health.observed.set(1);
  health.lidars.push_back({Status::kOk, {}, "vlp-16", 10, {1, 2, 3, 4}, {5, 6}});
  health.stage_times = {1us, 2us, 3us, 4us, 5us, 6us, 7us};
  health.lidars[0].strangers = {7, 0xC0A801C9};
  health.lidars[0].pps = PpsState::kLocked;
  health.lidars[0].floor = {.sensor_height_m = 2};
  health.odometry = {{1, 2, 3, 4}, AidState::kContradicted, AidState::kStale, {5, 6, 7}};
  snapshot.space = {7, 8, 9, Vector6d(1, 2, 3, 4, 5, 6).asDiagonal()};
  health.recording = RecordingState::kFailed;
  snapshot.motion = {MotionSource::kExternal, true, Eigen::Vector3d(1, 2, 3).asDiagonal(), 4};

  TrackReport& track = snapshot.tracks.emplace_back();
  track.id = 9;
  track.kind = Kind::kCyclist;
  track.kind_probabilities = {0.25, 0, 0.75, 0};
  track.box = {{1, 2}, 3, 4, 5};
  track.bottom_m = -1;
  track.top_m = 2;
  track.footprint = {{1, 2}, {3, 4}, {5, 6}};
  track.velocity_mps = {7, 8};
  track.moving = true;
  track.carried = true;
  track.covariance.diagonal() << 1, 2, 3, 4;
  track.existence = 0.5;
  track.age = 2s;
  track.unseen = 30ms;
  track.point_count = 11;
  snapshot.learning = {
      {12, 0xABC}, LearningState::kResting, SavingState::kFailed, false, {true, false, 1, 2, 3, 4}};
  return snapshot;
}

TEST(SnapshotEncoder, PutsEachValueInItsField) {
  v1::Snapshot expected;
  ASSERT_TRUE(google::protobuf::TextFormat::ParseFromString(R"(
    run_id: 7 sequence: 2 scan_index: 3 time_ns: 1040 monotonic_ns: 40 valid_for_ms: 100 received_ns: 1041
    health {
      status: STATUS_DEGRADED reasons: REASON_PACKET_LOSS observed: [false, true]
      lidars {
        status: STATUS_OK model: "vlp-16" turn_rate_hz: 10 packets_decoded: 1 packets_malformed: 2
        packets_wrong_model: 3 packets_lost: 4 packets_dropped_by_socket: 5 packets_dropped_by_queue: 6
        packets_from_strangers: 7 stranger: "192.168.1.201" pps: PPS_STATE_LOCKED floor { sensor_height: 2 }
      }
      stage_times { decode_us: 1 ground_us: 2 cluster_us: 3 classify_us: 4 track_us: 5 odometry_us: 6 map_us: 7 }
      odometry {
        accepted: 1 invalid: 2 late: 3 jumped: 4
        wheels: AID_STATE_CONTRADICTED imu: AID_STATE_STALE imu_accepted: 5 imu_invalid: 6 imu_late: 7
      }
      recording: RECORDING_STATE_FAILED
    }
    ego {
      position { x: 1 y: 2 } heading: 3 velocity { x: 4 y: 5 } yaw_rate: 6
      velocity_covariance: [1, 0, 0, 0, 2, 0, 0, 0, 3] source: MOTION_SOURCE_EXTERNAL reset_count: 4
      height: 7 roll: 8 pitch: 9
      pose_covariance: [1, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0,
                        0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 5, 0, 0, 0, 0, 0, 0, 6]
    }
    learning {
      model: "12-00000abc" state: LEARNING_STATE_RESTING saving: SAVING_STATE_FAILED teacher_distrusted: true
      sites: 1 samples: 2 rounds: 3 adoptions: 4
    }
    tracks {
      id: 9 kind: KIND_CYCLIST kind_probabilities: [0.25, 0, 0.75, 0]
      position { x: 1 y: 2 z: 0.5 } size { length: 3 width: 4 height: 3 } heading: 5
      footprint { x: [1, 3, 5] y: [2, 4, 6] } velocity { x: 7 y: 8 } moving: true
      covariance: [1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 4]
      existence: 0.5 age_ms: 2000 unseen_ms: 30 point_count: 11 carried: true
    })",
                                                            &expected));
  expected.mutable_health()->mutable_observed()->Resize(kDirectionCount, false);
  expected.mutable_health()->mutable_visibility()->mutable_range()->Resize(kDirectionCount, 0);
  expected.mutable_health()->mutable_visibility()->mutable_density()->Resize(kDirectionCount, 0);
  expected.mutable_health()->mutable_visibility()->mutable_nearest()->Resize(kDirectionCount, 0);
  expected.mutable_free_space()->mutable_range()->Resize(kDirectionCount, 0);
  expected.mutable_free_space()->mutable_drop_range()->Resize(kDirectionCount, 0);
  EXPECT_EQ(Parsed(SnapshotEncoder(7).Encode(Sample(), 1000ns)).DebugString(), expected.DebugString());
}

TEST(SnapshotEncoder, ReasonsKeepTheirNames) {
  const std::vector<std::pair<Reason, v1::Reason>> names{
      {Reason::kNoData, v1::REASON_NO_DATA},
      {Reason::kBadData, v1::REASON_BAD_DATA},
      {Reason::kWrongModel, v1::REASON_WRONG_MODEL},
      {Reason::kNoReturns, v1::REASON_NO_RETURNS},
      {Reason::kDirectionsMissing, v1::REASON_DIRECTIONS_MISSING},
      {Reason::kPacketLoss, v1::REASON_PACKET_LOSS},
      {Reason::kOverload, v1::REASON_OVERLOAD},
      {Reason::kCapacity, v1::REASON_CAPACITY},
      {Reason::kStarting, v1::REASON_STARTING},
      {Reason::kMotionUncertain, v1::REASON_MOTION_UNCERTAIN},
      {Reason::kOdometryStale, v1::REASON_ODOMETRY_STALE},
      {Reason::kMountMismatch, v1::REASON_MOUNT_MISMATCH},
      {Reason::kNoCalibration, v1::REASON_NO_CALIBRATION},
      {Reason::kObscured, v1::REASON_OBSCURED},
      {Reason::kCameraFault, v1::REASON_CAMERA_FAULT},
      {Reason::kModelRefused, v1::REASON_MODEL_REFUSED},
      {Reason::kFrozenStream, v1::REASON_FROZEN_STREAM},
      {Reason::kLateStream, v1::REASON_LATE_STREAM},
      {Reason::kWrongRate, v1::REASON_WRONG_RATE},
      {Reason::kPositionPacketsOnly, v1::REASON_POSITION_PACKETS_ONLY}};
  ASSERT_EQ(names.size(), kReasonCount);
  for (const auto& [reason, name] : names) {
    Snapshot snapshot;
    snapshot.health.reasons.Add(reason);
    EXPECT_THAT(Parsed(SnapshotEncoder(1).Encode(snapshot)).health().reasons(), testing::ElementsAre(name));
  }
}

TEST(SnapshotEncoder, CausesHaveTheirKindPlaceAndUnixTime) {
  Snapshot snapshot;
  snapshot.zones.emplace_back().causes = {{CauseKind::kReturn, {1, 2}, Instant(30ns)},
                                          {CauseKind::kDoubtfulPose, {3, 4}, Instant(40ns)}};
  v1::Zone expected;
  ASSERT_TRUE(google::protobuf::TextFormat::ParseFromString(R"(
    outline {}
    causes { kind: CAUSE_KIND_RETURN place { x: 1 y: 2 } since_ns: 1030 }
    causes { kind: CAUSE_KIND_DOUBTFUL_POSE place { x: 3 y: 4 } since_ns: 1040 })",
                                                            &expected));
  EXPECT_EQ(Parsed(SnapshotEncoder(1).Encode(snapshot, 1000ns)).zones(0).DebugString(),
            expected.DebugString());
}

TEST(SnapshotEncoder, NothingIsLeftOverFromTheSnapshotBefore) {
  SnapshotEncoder encoder(1);
  encoder.Encode(Sample());
  const v1::Snapshot blank = Parsed(encoder.Encode({}, 5s));
  EXPECT_EQ(blank.health().status(), v1::STATUS_BLIND);
  EXPECT_EQ(blank.received_ns(), 0);
  EXPECT_EQ(blank.tracks_size(), 0);
}

TEST(SnapshotEncoder, HoldsTheLargestSnapshot) {
  Snapshot snapshot = Sample();
  TrackReport track = snapshot.tracks.front();
  track.id = std::numeric_limits<std::uint64_t>::max();
  track.age = 24h * 100;
  track.footprint.resize(kMaxFootprintCorners, {1, 1});
  snapshot.tracks.assign(kMaxTracks, track);
  const v1::Snapshot message = Parsed(SnapshotEncoder(1).Encode(snapshot));
  ASSERT_EQ(message.tracks_size(), kMaxTracks);
  EXPECT_EQ(message.tracks(0).age_ms(), std::numeric_limits<std::uint32_t>::max());
}

TEST(SnapshotEncoder, JsonIsOneLineWithTheSameContent) {
  SnapshotEncoder encoder(1);
  const std::string json = encoder.EncodeJson(Sample());
  EXPECT_THAT(json, testing::HasSubstr(R"("scanIndex":"3")"));
  EXPECT_EQ(json.find('\n'), std::string::npos);
  v1::Snapshot from_json;
  ASSERT_TRUE(google::protobuf::util::JsonStringToMessage(json, &from_json).ok());
  EXPECT_EQ(from_json.DebugString(), Parsed(encoder.Encode(Sample())).DebugString());
}

}  // namespace
}  // namespace lookout
