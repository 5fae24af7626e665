#include "apps/daemon/recorder.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "apps/daemon/clock.hpp"
#include "apps/daemon/named_thread.hpp"
#include "io/recordings/record/recording_writer.hpp"

namespace lookout {
namespace {

constexpr std::uint16_t kQueuedSnapshots = 256;
constexpr std::uint16_t kQueuedMaps = 4;

// Long enough for a monitor that looks now and then.
constexpr Duration kGapShown = std::chrono::seconds(20);

}  // namespace

// A writer while there is one, and what it takes to make the next.
class Recorder::Files {
 public:
  Files(const Config& config, std::uint64_t run_id)
      : options_(config.recording),
        setup_(SetupFor(config, run_id, UnixOffset())),
        perception_(config.perception) {}

  // Returns whether there is a writer. Once maps come, a new file waits for the next.
  bool OpenIfDue() {
    if (!has_had_map_) OpenIfDue({});
    return writer_.has_value();
  }

  void Write(const RecordEntry& entry) {
    const bool has_map = !entry.map_before.empty();
    has_had_map_ |= has_map;
    has_had_entry_ = true;
    // First, since opening may throw. A file that begins with this entry then has its change twice.
    CarryOver(entry, setup_, perception_);
    if (has_map) OpenIfDue(entry.map_before);
    if (writer_) writer_->Write(entry);
  }

  void Close() {
    if (writer_) writer_->Close();
  }

  // Pauses grow, so that a failing disk is not strewn with stubs.
  void GiveUpForNow() {
    writer_.reset();
    const Instant now = Now();
    pause_ = now - next_try_ > kLongestPause ? kFirstPause : std::min(2 * pause_, kLongestPause);
    next_try_ = options_.is_one_file ? Instant::max() : now + pause_;
  }

 private:
  static constexpr Duration kFirstPause = std::chrono::milliseconds(500);
  static constexpr Duration kLongestPause = std::chrono::seconds(30);

  void OpenIfDue(std::string_view saved_map) {
    if (writer_ || Now() < next_try_) return;
    if (has_had_entry_) BeginMidRun(saved_map, setup_);
    writer_.emplace(options_, setup_, Now(), perception_);
  }

  RecordingOptions options_;
  v1::RecordingSetup setup_;
  PerceptionOptions perception_;
  std::optional<RecordingWriter> writer_;
  bool has_had_entry_ = false;
  bool has_had_map_ = false;
  Instant next_try_ = Now();
  Duration pause_ = kFirstPause / 2;
};

void Recorder::Attempt(const auto& writing) {
  try {
    writing();
  } catch (const std::exception& error) {
    files_->GiveUpForNow();
    const std::scoped_lock lock(failure_mutex_);
    failure_ = error.what();
    has_stopped_ = true;
  }
}

Recorder::Recorder(const Config& config, std::uint64_t run_id)
    : RecordingQueue(kQueuedInputs, config.cameras.size(), kQueuedMaps),
      snapshots_(kQueuedSnapshots),
      files_(std::make_unique<Files>(config, run_id)) {
  Attempt([this] { files_->OpenIfDue(); });
  if (has_stopped_ && config.recording.is_one_file) return;
  thread_ = StartThread("record", [this] {
    YieldOnWaking();
    WriteUntilFinished();
  });
}

Recorder::~Recorder() { Finish(); }

void Recorder::AddSnapshot(std::span<const std::byte> message, Instant time) {
  next_snapshot_.message.assign(reinterpret_cast<const char*>(message.data()), message.size());
  next_snapshot_.time = time;
  snapshots_.Push(next_snapshot_);
}

void Recorder::Finish() {
  finishing_ = true;
  if (thread_.joinable()) thread_.join();
}

RecordingState Recorder::state() const {
  return has_stopped_ || Now() < gap_shown_until_.load() ? RecordingState::kFailed : RecordingState::kRunning;
}

std::string Recorder::failure() const {
  const std::scoped_lock lock(failure_mutex_);
  return failure_;
}

// A snapshot is written after the inputs that made it.
void Recorder::WriteUntilFinished() {
  for (;;) {
    const bool nothing_more_comes = finishing_;
    Attempt([this] { has_stopped_ = !files_->OpenIfDue(); });
    const RecordEntry* snapshot = snapshots_.Pop();
    while (const std::optional<RecordEntry> input = NextInput()) Write(*input);
    // One at a time, so that a slow disk loses frames before it loses inputs.
    for (const RecordEntry& frame : OneFrameOfEachCamera()) Write(frame);
    if (snapshot != nullptr) {
      Write(*snapshot);
    } else if (nothing_more_comes) {
      return Attempt([this] { files_->Close(); });
    } else {
      std::this_thread::sleep_for(kRest);
    }
  }
}

void Recorder::Write(const RecordEntry& entry) {
  if (std::exchange(known_missed_, missed()) != missed()) gap_shown_until_ = Now() + kGapShown;
  Attempt([&] { files_->Write(entry); });
}

}  // namespace lookout
