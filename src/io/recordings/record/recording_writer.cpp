#include "io/recordings/record/recording_writer.hpp"

#include <google/protobuf/descriptor.pb.h>

#include <system_error>
#include <utility>

#include "core/base/input_error.hpp"
#include "core/classification/model.hpp"
#include "io/recordings/record/format.hpp"
#include "io/recordings/record/zones_message.hpp"
#include "lookout/v1/snapshot.pb.h"

namespace lookout {
namespace {

constexpr Duration kFlushPeriod = std::chrono::seconds(1);

void AddWithImports(const google::protobuf::FileDescriptor& file,
                    google::protobuf::FileDescriptorSet& files) {
  for (int i = 0; i < file.dependency_count(); ++i) AddWithImports(*file.dependency(i), files);
  file.CopyTo(files.add_file());
}

std::uint16_t AddTopic(McapWriter& file, std::string_view topic, const google::protobuf::Descriptor& type) {
  google::protobuf::FileDescriptorSet schema;
  AddWithImports(*type.file(), schema);
  return file.AddChannel(file.AddSchema(type.full_name(), "protobuf", schema.SerializeAsString()), topic,
                         "protobuf");
}

v1::RecordedInput InputOf(const RecordEntry& entry) {
  v1::RecordedInput input;
  input.ParseFromString(entry.message);
  return input;
}

}  // namespace

v1::RecordingSetup SetupFor(const Config& config, std::uint64_t run_id, Duration unix_offset) {
  v1::RecordingSetup setup;
  setup.set_format_version(kRecordingFormatVersion);
  setup.set_release(LOOKOUT_VERSION);
  setup.set_run_id(run_id);
  // The map counts whole milliseconds, which a replay must cut at the same places.
  setup.set_unix_offset_ns(Duration(std::chrono::round<std::chrono::milliseconds>(unix_offset)).count());
  setup.set_configuration(config.stored.text);
  for (const auto& [key, content] : config.stored.files) (*setup.mutable_files())[key] = content;
  *setup.mutable_first_outlines() = ToMessage(ZonesAndBodyOf(config.perception));
  setup.set_starts_unvouched(!config.perception.starts_clear);
  return setup;
}

void CarryOver(const RecordEntry& entry, v1::RecordingSetup& setup, PerceptionOptions& perception) {
  if (entry.type == RecordEntry::Type::kZones) *setup.mutable_outlines() = InputOf(entry).outlines();
  if (entry.type == RecordEntry::Type::kLearning) {
    perception.model = entry.learning->model;
    perception.learning = entry.learning->status;
  }
}

void BeginMidRun(std::string_view saved_map, v1::RecordingSetup& setup) {
  setup.set_starts_unvouched(true);
  setup.set_saved_map(saved_map.data(), saved_map.size());
}

RecordingWriter::RecordingWriter(const RecordingOptions& options, v1::RecordingSetup setup, Instant start,
                                 const PerceptionOptions& perception)
    : setup_(std::move(setup)),
      learning_{perception.model ? perception.model : BuiltInModel(), perception.learning},
      unix_offset_(setup_.unix_offset_ns()) {
  if (options.is_one_file) {
    RenewSetup();
    Open(options.path, start);
    return;
  }
  folder_.emplace(options.path, options.max_bytes, is_black_box() ? kBlackBoxNamePrefix : kRotatedNamePrefix);
  OpenNextInFolder(start);
}

void RecordingWriter::Write(const v1::RecordedInput& input) {
  Write(input_channel_, input.SerializeAsString(), Instant(Duration(input.monotonic_ns())));
  if (input.has_outlines()) *setup_.mutable_outlines() = input.outlines();
}

void RecordingWriter::Write(v1::RecordedInput input, const LearningUpdate& update) {
  learning_ = update;
  *input.mutable_learning() = learning_encoder_.Encode(update);
  const bool setup_has_it = MakeRoom(input.ByteSizeLong(), Instant(Duration(input.monotonic_ns())));
  if (setup_has_it) input.mutable_learning()->clear_model_patch();
  Write(input);
}

void RecordingWriter::Write(const RecordEntry& entry) {
  if (!entry.map_before.empty()) RotateIfNearlyFull(entry);
  switch (entry.type) {
    case RecordEntry::Type::kInput:
      return Write(input_channel_, entry.message, entry.time);
    case RecordEntry::Type::kLearning:
      return Write(InputOf(entry), *entry.learning);
    case RecordEntry::Type::kZones:
      return Write(InputOf(entry));
    case RecordEntry::Type::kFrame:
      // The cap on the folder comes first.
      if (folder_ && entry.message.size() > (folder_->file_bytes() - setup_.ByteSizeLong()) / 2) return;
      return Write(frame_channel_, entry.message, entry.time);
    case RecordEntry::Type::kSnapshot:
      return Write(snapshot_channel_, entry.message, entry.time);
  }
}

// Each file can be played without those before it.
void RecordingWriter::RenewSetup() {
  learning_encoder_ = {};
  *setup_.mutable_learning() = learning_encoder_.Encode(learning_);
}

void RecordingWriter::Open(const std::filesystem::path& path, Instant time) {
  path_ = path;
  McapWriter& file = file_.emplace(path, kRecorderLibrary, /*is_private=*/is_black_box());
  const std::uint16_t setup_channel = AddTopic(file, kSetupTopic, *v1::RecordingSetup::descriptor());
  input_channel_ = AddTopic(file, kInputTopic, *v1::RecordedInput::descriptor());
  snapshot_channel_ = AddTopic(file, kSnapshotTopic, *v1::Snapshot::descriptor());
  frame_channel_ = AddTopic(file, kFrameTopic, *v1::RecordedFrame::descriptor());
  try {
    file.Write(setup_channel, UnixNs(time), setup_.SerializeAsString());
    file.Flush();
  } catch (const std::system_error&) {
    std::error_code ignored;
    std::filesystem::remove(path, ignored);  // Or each try on a full disk would leave an empty file.
    throw;
  }
  flushed_ = time;
  setup_.clear_saved_map();  // It holds for this file alone.
}

void RecordingWriter::OpenNextInFolder(Instant time) {
  RenewSetup();
  if (setup_.ByteSizeLong() - setup_.saved_map().size() > folder_->file_bytes() / 2) {
    throw InputError(std::string(is_black_box() ? "black_box" : "recording") +
                     ".max_mb is too small for the classifier and calibrations that each file holds");
  }
  const std::chrono::sys_time<Duration> date{Duration(UnixNs(time))};
  Open(folder_->NextFile(std::chrono::floor<std::chrono::seconds>(date)), time);
}

// A file ends early, at a map, if it might be full before the next one comes. The black box's always fits.
void RecordingWriter::RotateIfNearlyFull(const RecordEntry& next) {
  const std::uint64_t expected_bytes = std::exchange(bytes_since_map_, 0) * 3 / 2;
  if (folder_ && !is_black_box() && expected_bytes > 0 &&
      file_->SizeBound() + expected_bytes > folder_->file_bytes())
    Rotate(next.map_before, next.time);
}

void RecordingWriter::Rotate(std::string_view saved_map, Instant time) {
  file_->Close();
  BeginMidRun(saved_map, setup_);
  OpenNextInFolder(time);
}

// Returns whether that took a new file.
bool RecordingWriter::MakeRoom(std::size_t message_bytes, Instant time) {
  constexpr std::uint64_t kMostFramingBytes = 1024;
  if (!folder_ || file_->SizeBound() + message_bytes + kMostFramingBytes <= folder_->file_bytes())
    return false;
  Rotate({}, time);
  return true;
}

void RecordingWriter::Write(std::uint16_t channel, std::string_view message, Instant time) {
  MakeRoom(message.size(), time);
  file_->Write(channel, UnixNs(time), message);
  bytes_since_map_ += message.size();
  if (time >= flushed_ + kFlushPeriod) {
    file_->Flush();
    flushed_ = time;
  }
}

std::uint64_t RecordingWriter::UnixNs(Instant time) const {
  return (time + unix_offset_).time_since_epoch().count();
}

}  // namespace lookout
