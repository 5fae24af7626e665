#include "daemon/recorder.hpp"

#include <algorithm>
#include <utility>

#include "daemon/clock.hpp"
#include "daemon/named_thread.hpp"
#include "record/camera_message.hpp"
#include "record/format.hpp"
#include "record/recording_writer.hpp"
#include "teacher/detections_message.hpp"
#include "wire/odometry_message.hpp"

namespace lookout {
namespace {

constexpr std::uint16_t kQueuedSnapshots = 256;
constexpr std::uint16_t kQueuedFrames = 64;

// It looks for work by itself, which spares the scan path the cost of waking it.
constexpr Duration kRecorderRest = std::chrono::milliseconds(50);

v1::RecordingSetup SetupFor(const Config& config, std::uint64_t run_id) {
  v1::RecordingSetup setup;
  setup.set_format_version(kRecordingFormatVersion);
  setup.set_release(LOOKOUT_VERSION);
  setup.set_run_id(run_id);
  setup.set_unix_offset_ns(UnixOffset().count());
  setup.set_configuration(config.stored.text);
  for (const auto& [key, content] : config.stored.files) (*setup.mutable_files())[key] = content;
  return setup;
}

}  // namespace

Recorder::Recorder(const Config& config, std::uint64_t run_id) : snapshots_(kQueuedSnapshots) {
  while (frames_.size() < config.cameras.size()) frames_.emplace_back(kQueuedFrames);
  try {
    writer_ = std::make_unique<RecordingWriter>(config.recording, SetupFor(config, run_id), Now(),
                                                config.perception);
  } catch (const std::exception&) {
    Stop(std::current_exception());
    return;
  }
  thread_ = StartThread("record", [this] {
    YieldOnWaking();
    try {
      WriteUntilFinished();
    } catch (const std::exception&) {
      Stop(std::current_exception());
    }
  });
}

Recorder::~Recorder() { Finish(); }

void Recorder::Add(const Datagram& datagram) {
  next_input_.lidar = datagram.lidar;
  next_input_.drops = datagram.drops;
  next_input_.size = std::min(datagram.payload.size(), next_input_.bytes.size());
  std::copy_n(datagram.payload.begin(), next_input_.size, next_input_.bytes.begin());
  Push(QueuedInput::Type::kDatagram, datagram.arrival);
}

void Recorder::Add(const OdometrySample& sample) {
  next_input_.sample = sample;
  Push(QueuedInput::Type::kOdometry, sample.arrival);
}

void Recorder::Add(const CameraReport& report) {
  next_input_.report = report;
  Push(QueuedInput::Type::kCameraReport, report.arrival);
}

void Recorder::Add(const LearningUpdate& update) {
  next_input_.learning = update;
  Push(QueuedInput::Type::kLearning, update.arrival);
  next_input_.learning.model = nullptr;
}

void Recorder::Add(const ImageBoxes& found) {
  boxes_.Push({next_input_.number, found});
  Push(QueuedInput::Type::kBoxes, found.arrival);
}

void Recorder::AddTick(Instant now) { Push(QueuedInput::Type::kTick, now); }

void Recorder::Push(QueuedInput::Type type, Instant time) {
  next_input_.type = type;
  next_input_.time = time;
  inputs_.Push(next_input_);
  ++next_input_.number;
}

void Recorder::AddSnapshot(std::span<const std::byte> message, Instant time) {
  next_snapshot_.message.assign(reinterpret_cast<const char*>(message.data()), message.size());
  next_snapshot_.time = time;
  snapshots_.Push(next_snapshot_);
}

void Recorder::AddFrame(std::size_t camera, std::vector<std::uint8_t> jpeg, Instant captured) {
  frames_[camera].Push({std::move(jpeg), captured});
}

void Recorder::Finish() {
  finishing_ = true;
  if (thread_.joinable()) thread_.join();
}

RecordingState Recorder::state() const {
  return has_stopped_ || missed_ > 0 ? RecordingState::kFailed : RecordingState::kRunning;
}

// A snapshot is written after the inputs that made it.
void Recorder::WriteUntilFinished() {
  for (;;) {
    const bool nothing_more_comes = finishing_;
    const QueuedSnapshot* snapshot = snapshots_.Pop();
    while (QueuedInput* input = inputs_.Pop()) Write(*input);
    WriteFrames();
    if (snapshot != nullptr) {
      writer_->WriteSnapshot(snapshot->message, snapshot->time);
    } else if (nothing_more_comes) {
      return writer_->Close();
    } else {
      std::this_thread::sleep_for(kRecorderRest);
    }
  }
}

// Null if they were lost.
const ImageBoxes* Recorder::BoxesOf(const QueuedInput& input) {
  while (popped_boxes_ == nullptr || popped_boxes_->number < input.number) {
    popped_boxes_ = boxes_.Pop();
    if (popped_boxes_ == nullptr) return nullptr;
  }
  return popped_boxes_->number == input.number ? &popped_boxes_->found : nullptr;
}

void Recorder::Write(QueuedInput& input) {
  if (input.type == QueuedInput::Type::kBoxes && BoxesOf(input) == nullptr) return;
  missed_ = input.number - written_++;
  v1::RecordedInput message;
  message.set_number(input.number);
  message.set_monotonic_ns(input.time.time_since_epoch().count());
  switch (input.type) {
    case QueuedInput::Type::kDatagram: {
      v1::RecordedInput::Datagram& datagram = *message.mutable_datagram();
      datagram.set_lidar(input.lidar);
      datagram.set_payload(input.bytes.data(), input.size);
      datagram.set_dropped_by_socket(input.drops.socket);
      datagram.set_dropped_by_queue(input.drops.queue);
      break;
    }
    case QueuedInput::Type::kOdometry:
      *message.mutable_odometry() = ToMessage(input.sample);
      break;
    case QueuedInput::Type::kCameraReport:
      *message.mutable_camera_report() = ToMessage(input.report);
      break;
    case QueuedInput::Type::kLearning:
      return writer_->Write(message, std::exchange(input.learning, {}));
    case QueuedInput::Type::kBoxes:
      *message.mutable_detections() = ToMessage(*BoxesOf(input));
      break;
    case QueuedInput::Type::kTick:
      message.mutable_tick();
      break;
  }
  writer_->Write(message);
}

void Recorder::WriteFrames() {
  for (std::size_t camera = 0; camera < frames_.size(); ++camera) {
    // One at a time, so that a slow disk loses frames before it loses inputs.
    if (const QueuedFrame* frame = frames_[camera].Pop()) {
      v1::RecordedFrame message;
      message.set_camera(camera);
      message.set_monotonic_ns(frame->captured.time_since_epoch().count());
      message.set_image(frame->jpeg.data(), frame->jpeg.size());
      writer_->Write(message);
    }
  }
}

void Recorder::Stop(std::exception_ptr failure) {
  writer_.reset();
  failure_ = std::move(failure);
  has_stopped_ = true;
}

}  // namespace lookout
