#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <thread>

#include "apps/daemon/fresh_queue.hpp"
#include "apps/daemon/recording_queue.hpp"
#include "io/config/config.hpp"

namespace lookout {

// Records on a thread of its own. Nobody waits for it, and none of its failures reaches those who feed it.
// After one, a recording to a folder is tried again in a new file.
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

  // Failed while it has stopped, and for some seconds after it fell behind. Takes no lock.
  [[nodiscard]] RecordingState state() const;
  [[nodiscard]] bool has_stopped() const { return has_stopped_; }

  // What last stopped it. Empty if nothing ever has.
  [[nodiscard]] std::string failure() const;

 private:
  class Files;

  void WriteUntilFinished();
  void Write(const RecordEntry& entry);
  void Attempt(const auto& writing);

  FreshQueue<RecordEntry> snapshots_;
  RecordEntry next_snapshot_{RecordEntry::Type::kSnapshot, {}, {}};

  // The recording thread's.
  std::unique_ptr<Files> files_;
  std::uint64_t known_missed_ = 0;

  mutable std::mutex failure_mutex_;
  std::string failure_;
  std::atomic<bool> has_stopped_ = false;
  std::atomic<Instant> gap_shown_until_{};
  std::atomic<bool> finishing_ = false;
  std::jthread thread_;
};

}  // namespace lookout
