#include "apps/daemon/black_box.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "apps/daemon/clock.hpp"
#include "apps/daemon/named_thread.hpp"
#include "apps/daemon/queue_room.hpp"
#include "io/recordings/record/recording_writer.hpp"

namespace lookout {
namespace {

// Half a second of an HDL-32E, and more than two rests of any model.
constexpr QueueRoom kBlackBoxRoom{.usual = 1024, .fast = 3072};

// A replay starts without tracks, so some snapshots are kept to show what the robot was really told.
constexpr Duration kKeptSnapshotPeriod = std::chrono::milliseconds(200);
constexpr std::size_t kLargestKeptSnapshotBytes = 96 << 10;
constexpr std::uint16_t kKeptSnapshotsQueued = 3;

constexpr std::uint16_t kQueuedOutcomes = 8;

// The share of a file that follows its fault.
constexpr int kAftermathsPerFile = 5;

// Rests are counted and not timed, so that a process that was stopped as a whole is not taken to be stuck.
constexpr int kRestsOfAStuckPipeline = 20;

RecordEntry RoomForASnapshot() {
  return {RecordEntry::Type::kSnapshot, {}, std::string(kLargestKeptSnapshotBytes, '\0')};
}

// It must fit in half a file, because the other half is for the model.
std::uint64_t MemoryBytesOf(const BlackBoxOptions& options) {
  return RecordingFolder::FileBytes(options.max_bytes) * 2 / 5;
}

}  // namespace

std::filesystem::path BlackBox::FolderOf(const Config& config) {
  const BlackBoxOptions& options = config.service.black_box;
  if (options.length == Duration()) return {};
  return options.folder.empty() && !config.state_dir.empty() ? config.state_dir / "black-box"
                                                             : options.folder;
}

BlackBox::BlackBox(const Config& config, std::uint64_t run_id)
    : RecordingQueue(kBlackBoxRoom.For(config),
                     config.service.black_box.keeps_images ? config.cameras.size() : 0, /*map_count=*/1),
      config_(config),
      run_id_(run_id),
      next_snapshot_(RoomForASnapshot()),
      snapshots_(kKeptSnapshotsQueued, next_snapshot_),
      outcomes_(kQueuedOutcomes),
      recent_(config.service.black_box.length, MemoryBytesOf(config.service.black_box)),
      thread_(StartThread("black-box", [this] { Run(); })) {}

BlackBox::~BlackBox() { Finish(); }

void BlackBox::Finish() {
  finishing_ = true;
  if (thread_.joinable()) thread_.join();
}

void BlackBox::AddSnapshot(std::span<const std::byte> message, Instant time, const Health& health) {
  const bool has_changed = std::exchange(kept_reasons_, health.reasons) != health.reasons;
  if ((has_changed || time >= next_snapshot_.time + kKeptSnapshotPeriod) &&
      message.size() <= kLargestKeptSnapshotBytes) {
    next_snapshot_.message.assign(reinterpret_cast<const char*>(message.data()), message.size());
    next_snapshot_.time = time;
    snapshots_.Push(next_snapshot_);
  }
  if (const char* fault = trigger_.Update(health, time)) fault_ = fault;
}

void BlackBox::Run() {
  YieldOnWaking();
  for (bool is_last = false; !is_last;) {
    std::this_thread::sleep_for(kRest);
    is_last = finishing_;
    Collect();
    const Instant now = Now();
    NoticeCauses(now);
    const bool is_busy = writing_.valid() && writing_.wait_for(Duration()) != std::future_status::ready;
    if (due_ &&
        (is_last || (!is_busy && (now >= due_->at_time || recent_.added_bytes() >= due_->at_added_bytes))))
      StartWriting(std::exchange(due_, std::nullopt)->cause);
  }
  writing_ = {};
}

void BlackBox::Collect() {
  ++rests_without_input_;
  while (std::optional<RecordEntry> input = NextInput()) {
    recent_.Add(std::move(*input));
    rests_without_input_ = 0;
  }
  while (const RecordEntry* snapshot = snapshots_.Pop()) recent_.Add(*snapshot);
  for (auto frames = OneFrameOfEachCamera(); !frames.empty(); frames = OneFrameOfEachCamera()) {
    for (RecordEntry& frame : frames) recent_.Add(std::move(frame));
  }
}

// A cause that comes while a file is due is in that file.
void BlackBox::NoticeCauses(Instant now) {
  const char* const fault = fault_.exchange(nullptr);
  if (fault != nullptr && !due_) {
    due_ = {fault, now + config_.service.black_box.length / kAftermathsPerFile,
            recent_.added_bytes() + recent_.max_bytes() / kAftermathsPerFile};
  }
  if (rests_without_input_ == kRestsOfAStuckPipeline && !recent_.entries().empty() &&
      !std::exchange(was_stuck_, true))
    due_ = {"the pipeline is stuck", now, 0};
  if (is_requested_.exchange(false)) due_ = {due_ ? due_->cause : "it was asked for", now, 0};
}

void BlackBox::StartWriting(const char* cause) {
  writing_ = {};
  const auto report = [this, cause](bool is_written, std::string_view where_or_why) {
    constexpr const char* kWritten = "{}, so the black box was written to {}";
    constexpr const char* kFailed = "{}, but the black box failed: {}; check the disk and 'black_box.folder'";
    outcomes_.Push(
        {is_written, fmt::format(fmt::runtime(is_written ? kWritten : kFailed), cause, where_or_why)});
  };
  try {
    // The copy is let go when the writing ends, and not with the future.
    writing_ = std::async(std::launch::async, [this, cause, report, shared = recent_]() mutable {
      RecentEntries recent = std::move(shared);
      recent.ForgetUpToAMap();
      try {
        report(true, Write(recent, cause).string());
      } catch (const std::exception& error) {
        report(false, error.what());
      }
    });
  } catch (const std::exception& no_thread) {
    report(false, no_thread.what());
  }
}

std::filesystem::path BlackBox::Write(const RecentEntries& recent, const char* cause) const {
  if (recent.entries().empty()) throw std::runtime_error("it holds nothing yet");
  v1::RecordingSetup setup = SetupFor(config_, run_id_, UnixOffset());
  setup.set_black_box_cause(cause);
  if (recent.has_forgotten()) BeginMidRun(recent.entries().front()->map_before, setup);
  PerceptionOptions before = config_.perception;
  for (const RecentEntries::Shared& forgotten : {recent.outlines_before(), recent.learning_before()}) {
    if (forgotten) CarryOver(*forgotten, setup, before);
  }
  RecordingWriter writer({.path = FolderOf(config_), .max_bytes = config_.service.black_box.max_bytes},
                         std::move(setup), recent.entries().front()->time, before);
  for (const RecentEntries::Shared& entry : recent.entries()) writer.Write(*entry);
  writer.Close();
  return writer.path();
}

}  // namespace lookout
