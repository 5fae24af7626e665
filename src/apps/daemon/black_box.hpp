#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <future>
#include <optional>
#include <span>
#include <string>
#include <thread>

#include "apps/daemon/fault_trigger.hpp"
#include "apps/daemon/fresh_queue.hpp"
#include "apps/daemon/recent_entries.hpp"
#include "apps/daemon/recording_queue.hpp"
#include "io/config/config.hpp"

namespace lookout {

// Keeps the last seconds in memory, and writes them as a recording on request or on a fault. One thread
// collects and another writes, so that a slow disk leaves no gap.
class BlackBox : public RecordingQueue {
 public:
  struct Outcome {
    bool is_written = false;
    std::string line;  // For the log.
  };

  // Empty if there is to be no black box, or there is nowhere to write it.
  static std::filesystem::path FolderOf(const Config& config);

  // `config` must outlive it.
  BlackBox(const Config& config, std::uint64_t run_id);
  ~BlackBox();

  // For one thread. It allocates nothing.
  void AddSnapshot(std::span<const std::byte> message, Instant time, const Health& health);

  // Any thread may ask.
  void RequestFile() { is_requested_ = true; }

  // Writes the file that is due, if one is. Nothing may be added after it.
  void Finish();

  // For one thread: the oldest that it has not had, or null.
  const Outcome* NextOutcome() { return outcomes_.Pop(); }

 private:
  struct DueFile {
    const char* cause;
    Instant at_time;
    std::uint64_t at_added_bytes;
  };

  void Run();
  void Collect();
  void NoticeCauses(Instant now);
  void StartWriting(const char* cause);
  [[nodiscard]] std::filesystem::path Write(const RecentEntries& recent, const char* cause) const;

  const Config& config_;
  const std::uint64_t run_id_;

  // The publishing thread's.
  FaultTrigger trigger_;
  RecordEntry next_snapshot_;
  Reasons kept_reasons_;

  FreshQueue<RecordEntry> snapshots_;
  FreshQueue<Outcome> outcomes_;
  std::atomic<const char*> fault_ = nullptr;
  std::atomic<bool> is_requested_ = false;
  std::atomic<bool> finishing_ = false;

  // The collecting thread's.
  RecentEntries recent_;
  int rests_without_input_ = 0;
  bool was_stuck_ = false;
  std::optional<DueFile> due_;
  std::future<void> writing_;

  std::jthread thread_;
};

}  // namespace lookout
