#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include "config/config.hpp"
#include "daemon/fresh_queue.hpp"
#include "daemon/receiver.hpp"
#include "perception/image_boxes.hpp"
#include "perception/inputs.hpp"
#include "perception/learning_update.hpp"

namespace lookout {

class RecordingWriter;

// Records on a thread of its own. Nobody waits for it, and none of its failures reaches those who feed it.
class Recorder {
 public:
  // Nine seconds of an HDL-32E, or two and a half of a VLS-128, for a disk that stalls.
  static constexpr std::uint16_t kQueuedInputs = 16384;

  Recorder(const Config& config, std::uint64_t run_id);
  ~Recorder();

  // For one thread, in the order of its calls to Perception. These allocate nothing.
  void Add(const Datagram& datagram);
  void Add(const OdometrySample& sample);
  void Add(const CameraReport& report);
  void Add(const LearningUpdate& update);
  void Add(const ImageBoxes& found);
  void AddTick(Instant now);

  // For one other thread.
  void AddSnapshot(std::span<const std::byte> message, Instant time);

  // For that camera's thread.
  void AddFrame(std::size_t camera, std::vector<std::uint8_t> jpeg, Instant captured);

  // Writes what is queued and closes the file. Nothing may be added after it.
  void Finish();

  // What stopped the recording, or null.
  [[nodiscard]] std::exception_ptr failure() const { return has_stopped_ ? failure_ : nullptr; }
  // Inputs that were lost because the disk fell behind. The recording goes on after them.
  [[nodiscard]] std::uint64_t missed() const { return missed_; }
  [[nodiscard]] RecordingState state() const;

 private:
  static constexpr std::uint16_t kQueuedBoxes = 256;

  struct QueuedInput {
    enum class Type : std::uint8_t { kDatagram, kOdometry, kCameraReport, kLearning, kBoxes, kTick };

    std::uint64_t number = 0;
    Type type = Type::kTick;
    Instant time;
    std::size_t lidar = 0;
    HostDrops drops;
    std::size_t size = 0;
    decltype(ReceivedDatagram::bytes) bytes{};
    OdometrySample sample{};
    CameraReport report{};
    LearningUpdate learning{};
  };

  // They would double the size of every queued input, so they go beside the one with their number.
  struct QueuedBoxes {
    std::uint64_t number = 0;
    ImageBoxes found;
  };

  struct QueuedSnapshot {
    std::string message;
    Instant time;
  };

  struct QueuedFrame {
    std::vector<std::uint8_t> jpeg;
    Instant captured;
  };

  void Push(QueuedInput::Type type, Instant time);
  void WriteUntilFinished();
  void Write(QueuedInput& input);
  const ImageBoxes* BoxesOf(const QueuedInput& input);
  void WriteFrames();
  void Stop(std::exception_ptr failure);

  FreshQueue<QueuedInput> inputs_{kQueuedInputs};
  FreshQueue<QueuedSnapshot> snapshots_;
  FreshQueue<QueuedBoxes> boxes_{kQueuedBoxes};
  const QueuedBoxes* popped_boxes_ = nullptr;
  std::vector<FreshQueue<QueuedFrame>> frames_;  // By camera.
  QueuedInput next_input_;
  QueuedSnapshot next_snapshot_;

  std::unique_ptr<RecordingWriter> writer_;
  std::uint64_t written_ = 0;
  std::exception_ptr failure_;  // Set once, before `has_stopped_`.
  std::atomic<bool> has_stopped_ = false;
  std::atomic<std::uint64_t> missed_ = 0;
  std::atomic<bool> finishing_ = false;
  std::jthread thread_;
};

}  // namespace lookout
