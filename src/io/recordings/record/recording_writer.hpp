#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/time.hpp"
#include "io/config/config.hpp"
#include "io/recordings/mcap/mcap_writer.hpp"
#include "io/recordings/record/learning_message.hpp"
#include "io/recordings/record/record_entry.hpp"
#include "io/recordings/record/recording_folder.hpp"
#include "lookout/v1/recording.pb.h"

namespace lookout {

v1::RecordingSetup SetupFor(const Config& config, std::uint64_t run_id, Duration unix_offset);

// For a writer that begins after `entry`: takes over the model or the outlines that it changes, if any.
void CarryOver(const RecordEntry& entry, v1::RecordingSetup& setup, PerceptionOptions& perception);

// For a file that begins after the start of its run, with the map of that moment if there is one.
void BeginMidRun(std::string_view saved_map, v1::RecordingSetup& setup);

// Writes one run to a file, or to the rotated files of a folder. It waits for the disk once for each second
// of messages. Any call may throw, and none may follow one that did.
class RecordingWriter {
 public:
  // `setup` opens each file, with the model then in use: at first that of `perception`. Times are on the
  // run's monotonic clock. The black box's files are private, and have names of their own.
  RecordingWriter(const RecordingOptions& options, v1::RecordingSetup setup, Instant start,
                  const PerceptionOptions& perception = {});

  void Write(const v1::RecordedInput& input);
  // `input` has its number and time.
  void Write(v1::RecordedInput input, const LearningUpdate& update);
  void Write(const RecordEntry& entry);
  void Close() { file_->Close(); }

  // Of the file that is being written.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  [[nodiscard]] bool is_black_box() const { return !setup_.black_box_cause().empty(); }
  void RenewSetup();
  void Open(const std::filesystem::path& path, Instant time);
  void OpenNextInFolder(Instant time);
  void RotateIfNearlyFull(const RecordEntry& next);
  void Rotate(std::string_view saved_map, Instant time);
  bool MakeRoom(std::size_t message_bytes, Instant time);
  void Write(std::uint16_t channel, std::string_view message, Instant time);
  [[nodiscard]] std::uint64_t UnixNs(Instant time) const;

  v1::RecordingSetup setup_;
  LearningUpdate learning_;
  LearningEncoder learning_encoder_;
  Duration unix_offset_;
  std::optional<RecordingFolder> folder_;
  std::filesystem::path path_;
  std::optional<McapWriter> file_;
  std::uint16_t input_channel_ = 0;  // These are the same in each file.
  std::uint16_t snapshot_channel_ = 0;
  std::uint16_t frame_channel_ = 0;
  Instant flushed_;
  std::uint64_t bytes_since_map_ = 0;  // Before compression.
};

}  // namespace lookout
