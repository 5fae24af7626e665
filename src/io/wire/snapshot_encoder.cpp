#include "io/wire/snapshot_encoder.hpp"

#include <google/protobuf/arena.h>

#include <algorithm>
#include <array>
#include <limits>
#include <stdexcept>

#include "lookout/v1/snapshot.pb.h"

#include "io/host/address.hpp"
#include "io/wire/cause_message.hpp"
#include "io/wire/message_json.hpp"

namespace lookout {
namespace {

// Kinds and reasons are converted by number.
static_assert(v1::Kind_ARRAYSIZE == kKindCount && v1::KIND_VEHICLE == static_cast<int>(Kind::kVehicle));
static_assert(v1::Reason_ARRAYSIZE == kReasonCount + 1);

// Stays at the largest count where it would wrap.
template <typename Unit>
std::uint32_t WholeCount(Duration duration) {
  return std::clamp<std::int64_t>(std::chrono::floor<Unit>(duration).count(), 0,
                                  std::numeric_limits<std::uint32_t>::max());
}

v1::Status ToWire(Status status) {
  switch (status) {
    case Status::kOk:
      return v1::STATUS_OK;
    case Status::kDegraded:
      return v1::STATUS_DEGRADED;
    case Status::kBlind:
      return v1::STATUS_BLIND;
  }
  return v1::STATUS_UNKNOWN;
}

void Fill(const Reasons& reasons, google::protobuf::RepeatedField<int>& out) {
  for (std::size_t i = 0; i < kReasonCount; ++i) {
    if (reasons.Has(static_cast<Reason>(i))) out.Add(static_cast<int>(i) + 1);
  }
}

void Fill(const Eigen::Vector2f& vector, v1::Vector2& out) {
  out.set_x(vector.x());
  out.set_y(vector.y());
}

void Fill(const LidarHealth& lidar, v1::LidarHealth& out) {
  out.set_status(ToWire(lidar.status));
  Fill(lidar.reasons, *out.mutable_reasons());
  if (!lidar.model.empty()) out.mutable_model()->assign(lidar.model);
  out.set_turn_rate_hz(static_cast<float>(lidar.turn_rate_hz));
  out.set_packets_decoded(lidar.packets.decoded);
  out.set_packets_malformed(lidar.packets.malformed);
  out.set_packets_wrong_model(lidar.packets.wrong_model);
  out.set_packets_repeated(lidar.packets.repeated);
  out.set_packets_lost(lidar.packets.lost);
  out.set_packets_dropped_by_socket(lidar.drops.socket);
  out.set_packets_dropped_by_queue(lidar.drops.queue);
  out.set_packets_from_strangers(lidar.strangers.packets);
  if (lidar.strangers.packets > 0) {
    // At most 15 characters, which a string holds without allocating.
    out.mutable_stranger()->assign(Ipv4Text(lidar.strangers.last_address));
  }
  out.set_pps(static_cast<v1::PpsState>(lidar.pps));
  if (lidar.floor) {
    out.mutable_floor()->set_sensor_height(lidar.floor->sensor_height_m);
    out.mutable_floor()->set_tilt(lidar.floor->TiltRad());
  }
}

void Fill(const CameraHealth& camera, v1::CameraHealth& out) {
  out.set_state(static_cast<v1::CameraState>(camera.state));
  out.set_frames_used(camera.frames.used);
  out.set_frames_corrupt(camera.frames.corrupt);
  out.set_frames_late(camera.frames.late);
  for (std::uint32_t i = 0; i < kDirectionCount; ++i) {
    if (camera.view.judged[i]) out.add_judged(i);
    if (camera.view.veiled[i]) out.add_veiled(i);
  }
}

void Fill(const MotionHealth& counts, v1::OdometryCounts& out) {
  out.set_accepted(counts.accepted);
  out.set_invalid(counts.invalid);
  out.set_late(counts.late);
  out.set_jumped(counts.jumped);
  out.set_wheels(static_cast<v1::AidState>(counts.wheels));
  out.set_imu(static_cast<v1::AidState>(counts.imu));
  out.set_imu_accepted(counts.imu_samples.accepted);
  out.set_imu_invalid(counts.imu_samples.invalid);
  out.set_imu_late(counts.imu_samples.late);
}

void Fill(const StageTimes& times, v1::StageTimes& out) {
  const auto microseconds = [&](Stage stage) {
    return WholeCount<std::chrono::microseconds>(times[static_cast<std::size_t>(stage)]);
  };
  out.set_decode_us(microseconds(Stage::kDecode));
  out.set_ground_us(microseconds(Stage::kGround));
  out.set_cluster_us(microseconds(Stage::kCluster));
  out.set_classify_us(microseconds(Stage::kClassify));
  out.set_track_us(microseconds(Stage::kTrack));
  out.set_odometry_us(microseconds(Stage::kOdometry));
  out.set_map_us(microseconds(Stage::kMap));
}

void Fill(const Health& health, v1::Health& out) {
  out.set_status(ToWire(health.status));
  Fill(health.reasons, *out.mutable_reasons());
  for (std::size_t i = 0; i < kDirectionCount; ++i) out.add_observed(health.observed[i]);
  for (const LidarHealth& lidar : health.lidars) Fill(lidar, *out.add_lidars());
  for (const DirectionSight& sight : health.visibility) {
    out.mutable_visibility()->add_range(sight.range_m);
    out.mutable_visibility()->add_density(sight.density);
    out.mutable_visibility()->add_nearest(sight.nearest_m);
  }
  for (const CameraHealth& camera : health.cameras) Fill(camera, *out.add_cameras());
  Fill(health.stage_times, *out.mutable_stage_times());
  Fill(health.odometry, *out.mutable_odometry());
  out.mutable_odometry()->set_commands_accepted(health.commands.accepted);
  out.mutable_odometry()->set_commands_refused(health.commands.refused);
  out.set_recording(static_cast<v1::RecordingState>(health.recording));
}

void Fill(const EgoState& ego, const EgoSpace& space, const MotionQuality& quality, v1::Ego& out) {
  out.mutable_position()->set_x(ego.pose.position_m.x());
  out.mutable_position()->set_y(ego.pose.position_m.y());
  out.set_heading(ego.pose.heading_rad);
  Fill(ego.velocity_mps.cast<float>(), *out.mutable_velocity());
  out.set_yaw_rate(static_cast<float>(ego.yaw_rate_radps));
  for (const double value : quality.twist_covariance.reshaped())
    out.add_velocity_covariance(static_cast<float>(value));
  out.set_height(static_cast<float>(space.height_m));
  // The sums turn -0, which JSON does not keep, into 0.
  out.set_roll(static_cast<float>(space.roll_rad) + 0.0F);
  out.set_pitch(static_cast<float>(space.pitch_rad) + 0.0F);
  for (const double value : space.covariance.reshaped()) out.add_pose_covariance(static_cast<float>(value));
  out.set_source(static_cast<v1::MotionSource>(static_cast<int>(quality.source) + 1));
  out.set_reset_count(quality.reset_count);
}

void Fill(const LearningStatus& status, v1::Learning& out) {
  out.set_model(status.model.Text());
  out.set_state(static_cast<v1::LearningState>(static_cast<int>(status.state) + 1));
  out.set_saving(static_cast<v1::SavingState>(static_cast<int>(status.saving) + 1));
  out.set_teacher_distrusted(!status.progress.trusts_teacher);
  out.set_sites(status.progress.sites);
  out.set_samples(status.progress.samples);
  out.set_rounds(status.progress.rounds);
  out.set_adoptions(status.progress.adoptions);
}

template <std::size_t kMostCorners>
void Fill(const boost::container::static_vector<Eigen::Vector2f, kMostCorners>& footprint, v1::Polygon& out) {
  out.mutable_x()->Reserve(static_cast<int>(footprint.size()));
  out.mutable_y()->Reserve(static_cast<int>(footprint.size()));
  for (const Eigen::Vector2f& corner : footprint) {
    out.mutable_x()->AddAlreadyReserved(corner.x());
    out.mutable_y()->AddAlreadyReserved(corner.y());
  }
}

void Fill(const PredictedPath& path, v1::Track::Path& out) {
  const auto fill = [](const Eigen::Array<float, 1, kPathSteps>& values, auto& field) {
    field.Add(values.data(), values.data() + kPathSteps);
  };
  fill(path.places_m.row(0), *out.mutable_x());
  fill(path.places_m.row(1), *out.mutable_y());
  fill(path.sigmas_m, *out.mutable_sigma());
}

void Fill(const TrackReport& track, v1::Track& out) {
  out.set_id(track.id);
  out.set_kind(static_cast<v1::Kind>(track.kind));
  out.mutable_kind_probabilities()->Add(track.kind_probabilities.begin(), track.kind_probabilities.end());

  v1::Vector3& position = *out.mutable_position();
  position.set_x(track.box.centre_m.x());
  position.set_y(track.box.centre_m.y());
  position.set_z((track.bottom_m + track.top_m) / 2);
  v1::Track::Size& size = *out.mutable_size();
  size.set_length(track.box.length_m);
  size.set_width(track.box.width_m);
  size.set_height(track.top_m - track.bottom_m);
  out.set_heading(track.box.heading_rad);
  Fill(track.footprint, *out.mutable_footprint());

  Fill(track.velocity_mps, *out.mutable_velocity());
  out.set_moving(track.moving);
  out.set_carried(track.carried);
  out.set_remembered(track.remembered);
  if (track.path) Fill(*track.path, *out.mutable_path());
  // It is symmetric, so Eigen's columns serve as rows.
  out.mutable_covariance()->Add(track.covariance.data(), track.covariance.data() + track.covariance.size());

  out.set_existence(track.existence);
  out.set_age_ms(WholeCount<std::chrono::milliseconds>(track.age));
  out.set_unseen_ms(WholeCount<std::chrono::milliseconds>(track.unseen));
  out.set_point_count(track.point_count);
}

void Fill(const ZoneReport& report, Duration unix_offset, v1::Zone& out) {
  out.mutable_name()->assign(report.zone.name.data(), report.zone.name.size());
  out.set_state(static_cast<v1::ZoneState>(report.state));
  if (report.nearest_m) out.set_nearest_distance(*report.nearest_m);
  out.mutable_track_ids()->Add(report.track_ids.begin(), report.track_ids.end());
  if (report.time_to_contact_s) out.set_time_to_contact(*report.time_to_contact_s);
  out.set_drop(report.has_drop);
  Fill(report.zone.corners, *out.mutable_outline());
  for (const Cause& cause : report.causes) FillCause(cause, unix_offset, *out.add_causes());
}

}  // namespace

// Room for the largest snapshot. It is left uninitialised, so only the part in use takes up memory.
struct SnapshotEncoder::Memory {
  alignas(std::max_align_t) std::array<char, 1536 * kMaxTracks> objects;
  std::array<std::byte, 768 * kMaxTracks> bytes;
  google::protobuf::Arena arena{objects.data(), objects.size()};
};

SnapshotEncoder::SnapshotEncoder(std::uint64_t run_id, std::uint16_t stream_port)
    : run_id_(run_id), stream_port_(stream_port), memory_(std::make_unique_for_overwrite<Memory>()) {}

SnapshotEncoder::~SnapshotEncoder() = default;

std::span<const std::byte> SnapshotEncoder::Encode(const Snapshot& snapshot, Duration unix_offset) {
  const v1::Snapshot& message = Build(snapshot, unix_offset);
  if (!message.SerializeToArray(memory_->bytes.data(), static_cast<int>(memory_->bytes.size()))) {
    throw std::length_error("a snapshot has more tracks than there can be");
  }
  return std::span(memory_->bytes).first(message.GetCachedSize());
}

std::string SnapshotEncoder::EncodeJson(const Snapshot& snapshot, Duration unix_offset) {
  return MessageJson(Build(snapshot, unix_offset));
}

const v1::Snapshot& SnapshotEncoder::Build(const Snapshot& snapshot, Duration unix_offset) {
  memory_->arena.Reset();
  v1::Snapshot& out = *google::protobuf::Arena::CreateMessage<v1::Snapshot>(&memory_->arena);
  out.set_run_id(run_id_);
  out.set_stream_port(stream_port_);
  out.set_grid_port(grid_port_);
  out.set_sequence(snapshot.sequence);
  out.set_scan_index(snapshot.scan_index);
  out.set_time_ns((snapshot.time + unix_offset).time_since_epoch().count());
  out.set_monotonic_ns(snapshot.time.time_since_epoch().count());
  out.set_valid_for_ms(WholeCount<std::chrono::milliseconds>(snapshot.valid_for));
  if (snapshot.received) out.set_received_ns((*snapshot.received + unix_offset).time_since_epoch().count());
  Fill(snapshot.health, *out.mutable_health());
  Fill(snapshot.ego, snapshot.space, snapshot.motion, *out.mutable_ego());
  Fill(snapshot.learning, *out.mutable_learning());
  out.mutable_tracks()->Reserve(static_cast<int>(snapshot.tracks.size()));
  for (const TrackReport& track : snapshot.tracks) Fill(track, *out.add_tracks());
  for (const ZoneReport& zone : snapshot.zones) Fill(zone, unix_offset, *out.add_zones());
  v1::FreeSpace& free_space = *out.mutable_free_space();
  free_space.mutable_range()->Add(snapshot.free_range_m.begin(), snapshot.free_range_m.end());
  free_space.mutable_drop_range()->Add(snapshot.drop_range_m.begin(), snapshot.drop_range_m.end());
  return out;
}

}  // namespace lookout
