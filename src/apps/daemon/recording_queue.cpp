#include "apps/daemon/recording_queue.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "apps/daemon/clock.hpp"
#include "core/perception/perception.hpp"
#include "io/recordings/record/camera_message.hpp"
#include "io/recordings/record/zones_message.hpp"
#include "io/wire/odometry_message.hpp"
#include "sensors/camera/teacher/detections_message.hpp"

namespace lookout {
namespace {

constexpr std::uint16_t kInputsPerSideItem = 64;
constexpr std::uint16_t kQueuedFrames = 64;

}  // namespace

RecordingQueue::RecordingQueue(std::uint16_t input_count, std::size_t camera_count, std::uint16_t map_count)
    : inputs_(input_count),
      boxes_(input_count / kInputsPerSideItem),
      learning_(input_count / kInputsPerSideItem),
      outlines_(input_count / kInputsPerSideItem) {
  while (frames_.size() < camera_count) frames_.emplace_back(kQueuedFrames);
  if (map_count > 0) maps_.emplace(map_count, std::string(Perception::kMostSavedMapBytes, '\0'));
  next_input_.time = Now();
}

void RecordingQueue::Add(const Datagram& datagram) {
  if (is_paused_) return;
  next_input_.lidar = datagram.lidar;
  next_input_.drops = datagram.drops;
  next_input_.type = QueuedInput::Type::kDatagram;
  next_input_.time = datagram.arrival;
  ForEachPiece(datagram.payload, [&](std::size_t offset) {
    next_input_.piece.Cut(next_input_.number, datagram.payload, offset);
    inputs_.Push(next_input_);
  });
  ++next_input_.number;
}

void RecordingQueue::Add(const OdometrySample& sample) {
  next_input_.sample = sample;
  Push(QueuedInput::Type::kOdometry, sample.arrival);
}

void RecordingQueue::Add(const ImuSample& sample) {
  next_input_.imu = sample;
  Push(QueuedInput::Type::kImu, sample.arrival);
}

void RecordingQueue::Add(const MotionCommand& command) {
  next_input_.command = command;
  Push(QueuedInput::Type::kCommand, command.arrival);
}

void RecordingQueue::Add(const CameraReport& report) {
  next_input_.report = report;
  Push(QueuedInput::Type::kCameraReport, report.arrival);
}

void RecordingQueue::Add(const LearningUpdate& update) {
  learning_.Push(next_input_.number, update);
  Push(QueuedInput::Type::kLearning, update.arrival);
}

// It has no time of its own, and takes that of the input before it.
void RecordingQueue::Add(const ZonesUpdate& update) {
  outlines_.Push(next_input_.number, update);
  Push(QueuedInput::Type::kZones, next_input_.time);
}

void RecordingQueue::Add(const ImageBoxes& found) {
  boxes_.Push(next_input_.number, found);
  Push(QueuedInput::Type::kBoxes, found.arrival);
}

void RecordingQueue::Add(const Confirmation& confirmation) {
  Push(QueuedInput::Type::kConfirmation, confirmation.time);
}

void RecordingQueue::AddMap(const SavedMap& saved) {
  const std::string_view bytes(reinterpret_cast<const char*>(saved.bytes.data()), saved.bytes.size());
  if (maps_) maps_->Push(next_input_.number, bytes);
}

void RecordingQueue::AddTick(Instant now) { Push(QueuedInput::Type::kTick, now); }

void RecordingQueue::Push(QueuedInput::Type type, Instant time) {
  next_input_.type = type;
  next_input_.time = time;
  inputs_.Push(next_input_);
  ++next_input_.number;
}

void RecordingQueue::AddFrame(std::size_t camera, std::vector<std::uint8_t> jpeg, Instant captured) {
  frames_[camera].Push({std::move(jpeg), captured});
}

std::optional<RecordEntry> RecordingQueue::NextInput() {
  while (const QueuedInput* input = inputs_.Pop()) {
    if (std::optional<RecordEntry> entry = ToEntry(*input)) {
      missed_ = input->number - taken_++;
      if (const std::string* map = maps_ ? maps_->Find(input->number) : nullptr) entry->map_before = *map;
      return entry;
    }
  }
  return std::nullopt;
}

// Nothing if what went beside it was lost, or more of it is to come.
std::optional<RecordEntry> RecordingQueue::ToEntry(const QueuedInput& input) {
  RecordEntry entry{.time = input.time, .message = {}};
  v1::RecordedInput message;
  message.set_number(input.number);
  message.set_monotonic_ns(input.time.time_since_epoch().count());
  switch (input.type) {
    case QueuedInput::Type::kDatagram: {
      const auto payload = joiner_.Add(input.piece);
      if (!payload) return std::nullopt;
      v1::RecordedInput::Datagram& datagram = *message.mutable_datagram();
      datagram.set_lidar(input.lidar);
      datagram.set_payload(payload->data(), payload->size());
      datagram.set_dropped_by_socket(input.drops.socket);
      datagram.set_dropped_by_queue(input.drops.queue);
      break;
    }
    case QueuedInput::Type::kOdometry:
      *message.mutable_odometry() = ToMessage(input.sample);
      break;
    case QueuedInput::Type::kImu:
      *message.mutable_imu() = ToMessage(input.imu);
      break;
    case QueuedInput::Type::kCommand:
      *message.mutable_command() = ToMessage(input.command);
      break;
    case QueuedInput::Type::kCameraReport:
      *message.mutable_camera_report() = ToMessage(input.report);
      break;
    case QueuedInput::Type::kLearning: {
      const std::optional<LearningUpdate> update = learning_.Take(input.number);
      if (!update) return std::nullopt;
      entry.type = RecordEntry::Type::kLearning;
      entry.learning = std::make_shared<LearningUpdate>(*update);
      break;
    }
    case QueuedInput::Type::kZones: {
      const std::optional<ZonesUpdate> update = outlines_.Take(input.number);
      if (!update) return std::nullopt;
      entry.type = RecordEntry::Type::kZones;
      *message.mutable_outlines() = ToMessage(*update->settings);
      break;
    }
    case QueuedInput::Type::kBoxes: {
      const std::optional<ImageBoxes> found = boxes_.Take(input.number);
      if (!found) return std::nullopt;
      *message.mutable_detections() = ToMessage(*found);
      break;
    }
    case QueuedInput::Type::kConfirmation:
      message.mutable_confirmation();
      break;
    case QueuedInput::Type::kTick:
      message.mutable_tick();
      break;
  }
  entry.message = message.SerializeAsString();
  return entry;
}

std::vector<RecordEntry> RecordingQueue::OneFrameOfEachCamera() {
  std::vector<RecordEntry> entries;
  for (std::size_t camera = 0; camera < frames_.size(); ++camera) {
    if (const QueuedFrame* frame = frames_[camera].Pop()) {
      v1::RecordedFrame message;
      message.set_camera(camera);
      message.set_monotonic_ns(frame->captured.time_since_epoch().count());
      message.set_image(frame->jpeg.data(), frame->jpeg.size());
      entries.push_back({RecordEntry::Type::kFrame, frame->captured, message.SerializeAsString()});
    }
  }
  return entries;
}

}  // namespace lookout
