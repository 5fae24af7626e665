#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <span>
#include <thread>

#include "config/config.hpp"
#include "daemon/fresh_queue.hpp"
#include "daemon/recording_queue.hpp"

namespace lookout {

class RecordingWriter;

// Records on a thread of its own. Nobody waits for it, and none of its failures reaches those who feed it.
class Recorder : public RecordingQueue {
 public:
  // Nine seconds of an HDL-32E, or two and a half of a VLS-128, for a disk that stalls.
  static constexpr std::uint16_t kQueuedInputs = 16384;

  Recorder(const Config& config, std::uint64_t run_id);
  ~Recorder();

  // For one thread.
  void AddSnapshot(std::span<const std::byte> message, Instant time);

  // Writes what is queued and closes the file. Nothing may be added after it.
  void Finish();

  // What stopped the recording, or null.
  [[nodiscard]] std::exception_ptr failure() const { return has_stopped_ ? failure_ : nullptr; }
  [[nodiscard]] RecordingState state() const;

 private:
  void WriteUntilFinished();
  void Stop(std::exception_ptr failure);

  FreshQueue<RecordEntry> snapshots_;
  RecordEntry next_snapshot_{RecordEntry::Type::kSnapshot, {}, {}};

  std::unique_ptr<RecordingWriter> writer_;
  std::exception_ptr failure_;  // Set once, before `has_stopped_`.
  std::atomic<bool> has_stopped_ = false;
  std::atomic<bool> finishing_ = false;
  std::jthread thread_;
};

}  // namespace lookout
