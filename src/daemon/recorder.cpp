#include "daemon/recorder.hpp"

#include <utility>

#include "daemon/clock.hpp"
#include "daemon/named_thread.hpp"
#include "record/recording_writer.hpp"

namespace lookout {
namespace {

constexpr std::uint16_t kQueuedSnapshots = 256;

}  // namespace

Recorder::Recorder(const Config& config, std::uint64_t run_id)
    : RecordingQueue(kQueuedInputs, config.cameras.size()), snapshots_(kQueuedSnapshots) {
  try {
    writer_ = std::make_unique<RecordingWriter>(config.recording, SetupFor(config, run_id, UnixOffset()),
                                                Now(), config.perception);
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
  return has_stopped_ || missed() > 0 ? RecordingState::kFailed : RecordingState::kRunning;
}

// A snapshot is written after the inputs that made it.
void Recorder::WriteUntilFinished() {
  for (;;) {
    const bool nothing_more_comes = finishing_;
    const RecordEntry* snapshot = snapshots_.Pop();
    while (const std::optional<RecordEntry> input = NextInput()) writer_->Write(*input);
    // One at a time, so that a slow disk loses frames before it loses inputs.
    for (const RecordEntry& frame : OneFrameOfEachCamera()) writer_->Write(frame);
    if (snapshot != nullptr) {
      writer_->Write(*snapshot);
    } else if (nothing_more_comes) {
      return writer_->Close();
    } else {
      std::this_thread::sleep_for(kRest);
    }
  }
}

void Recorder::Stop(std::exception_ptr failure) {
  RefuseFrames();
  writer_.reset();
  failure_ = std::move(failure);
  has_stopped_ = true;
}

}  // namespace lookout
