#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "apps/daemon/datagram_pieces.hpp"
#include "apps/daemon/fresh_queue.hpp"
#include "core/perception/image_boxes.hpp"
#include "core/perception/inputs.hpp"
#include "core/perception/learning_update.hpp"
#include "core/perception/motion_command.hpp"
#include "core/perception/zones_update.hpp"
#include "core/rays/imu_sample.hpp"
#include "io/recordings/record/record_entry.hpp"

namespace lookout {

// Carries what is to be recorded from the pipeline's threads to one other, where it becomes messages. Nobody
// waits: what is not taken in time is lost.
class RecordingQueue {
 public:
  // For one thread, in the order of its calls to Perception. These allocate nothing.
  void Add(const Datagram& datagram);
  void Add(const OdometrySample& sample);
  void Add(const ImuSample& sample);
  void Add(const MotionCommand& command);
  void Add(const CameraReport& report);
  void Add(const LearningUpdate& update);
  void Add(const ZonesUpdate& update);
  void Add(const ImageBoxes& found);
  void Add(const Confirmation& confirmation);
  void AddTick(Instant now);

  // It is no input, and goes with the next one.
  [[nodiscard]] bool wants_maps() const { return maps_.has_value(); }
  void AddMap(const SavedMap& saved);

  // For that camera's thread.
  [[nodiscard]] bool wants_frames() const { return !frames_.empty() && !is_paused_; }
  void AddFrame(std::size_t camera, std::vector<std::uint8_t> jpeg, Instant captured);

  // Inputs that were lost so far. Their numbers are missing from those that follow.
  [[nodiscard]] std::uint64_t missed() const { return missed_; }

 protected:
  // The taking thread looks for work by itself, which spares the scan path the cost of waking it.
  static constexpr Duration kRest = std::chrono::milliseconds(50);

  // With no cameras it wants no frames, and with no room for maps none of those.
  RecordingQueue(std::uint16_t input_count, std::size_t camera_count, std::uint16_t map_count = 0);
  ~RecordingQueue() = default;

  // For the taking thread.
  std::optional<RecordEntry> NextInput();
  std::vector<RecordEntry> OneFrameOfEachCamera();
  void Pause(bool is_paused) { is_paused_ = is_paused; }  // Of datagrams and frames.

 private:
  struct QueuedInput {
    enum class Type : std::uint8_t {
      kDatagram,
      kOdometry,
      kImu,
      kCommand,
      kCameraReport,
      kLearning,
      kZones,
      kBoxes,
      kConfirmation,
      kTick
    };

    std::uint64_t number = 0;
    Type type = Type::kTick;
    Instant time;
    std::size_t lidar = 0;
    HostDrops drops;
    DatagramPiece piece{};
    OdometrySample sample{};
    ImuSample imu{};
    MotionCommand command{};
    CameraReport report{};
  };

  // What is large or rare goes beside the input with its number.
  template <typename T>
  class SideQueue {
   public:
    explicit SideQueue(std::uint16_t capacity, const T& prototype = {}) : queue_(capacity, {0, prototype}) {}

    void Push(std::uint64_t number, const auto& item) {
      queue_.Write([&](std::pair<std::uint64_t, T>& slot) {
        slot.first = number;
        slot.second = item;
      });
    }

    // Null if there was none, or it was lost. Valid until the next call.
    T* Find(std::uint64_t number) {
      while (popped_ == nullptr || popped_->first < number) {
        popped_ = queue_.Pop();
        if (popped_ == nullptr) return nullptr;
      }
      return popped_->first == number ? &popped_->second : nullptr;
    }

    // Leaves nothing in the slot that the pushing thread would have to free.
    std::optional<T> Take(std::uint64_t number) {
      T* const item = Find(number);
      return item != nullptr ? std::optional(std::move(*item)) : std::nullopt;
    }

   private:
    FreshQueue<std::pair<std::uint64_t, T>> queue_;
    std::pair<std::uint64_t, T>* popped_ = nullptr;
  };

  struct QueuedFrame {
    std::vector<std::uint8_t> jpeg;
    Instant captured;
  };

  void Push(QueuedInput::Type type, Instant time);
  std::optional<RecordEntry> ToEntry(const QueuedInput& input);

  FreshQueue<QueuedInput> inputs_;
  SideQueue<ImageBoxes> boxes_;
  SideQueue<LearningUpdate> learning_;
  SideQueue<ZonesUpdate> outlines_;
  std::optional<SideQueue<std::string>> maps_;
  std::vector<FreshQueue<QueuedFrame>> frames_;  // By camera.
  QueuedInput next_input_;
  PieceJoiner joiner_;
  std::uint64_t taken_ = 0;
  std::atomic<std::uint64_t> missed_ = 0;
  std::atomic<bool> is_paused_ = false;
};

}  // namespace lookout
