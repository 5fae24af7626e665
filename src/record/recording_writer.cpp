#include "record/recording_writer.hpp"

#include <google/protobuf/descriptor.pb.h>

#include "base/input_error.hpp"
#include "classification/model.hpp"
#include "lookout/v1/snapshot.pb.h"
#include "record/format.hpp"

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

}  // namespace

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
  folder_.emplace(options.path, options.max_bytes);
  OpenNextInFolder(start);
}

void RecordingWriter::Write(const v1::RecordedInput& input) {
  Write(input_channel_, input.SerializeAsString(), Instant(Duration(input.monotonic_ns())));
}

void RecordingWriter::Write(v1::RecordedInput input, const LearningUpdate& update) {
  learning_ = update;
  *input.mutable_learning() = learning_encoder_.Encode(update);
  const bool setup_has_it = MakeRoom(input.ByteSizeLong(), Instant(Duration(input.monotonic_ns())));
  if (setup_has_it) input.mutable_learning()->clear_model_patch();
  Write(input);
}

void RecordingWriter::Write(const v1::RecordedFrame& frame) {
  // The cap on the folder comes first.
  if (folder_ && frame.image().size() > (folder_->file_bytes() - setup_.ByteSizeLong()) / 2) return;
  Write(frame_channel_, frame.SerializeAsString(), Instant(Duration(frame.monotonic_ns())));
}

void RecordingWriter::WriteSnapshot(std::string_view message, Instant time) {
  Write(snapshot_channel_, message, time);
}

// Each file can be played without those before it.
void RecordingWriter::RenewSetup() {
  learning_encoder_ = {};
  *setup_.mutable_learning() = learning_encoder_.Encode(learning_);
}

void RecordingWriter::Open(const std::filesystem::path& path, Instant time) {
  McapWriter& file = file_.emplace(path, kRecorderLibrary);
  const std::uint16_t setup_channel = AddTopic(file, kSetupTopic, *v1::RecordingSetup::descriptor());
  input_channel_ = AddTopic(file, kInputTopic, *v1::RecordedInput::descriptor());
  snapshot_channel_ = AddTopic(file, kSnapshotTopic, *v1::Snapshot::descriptor());
  frame_channel_ = AddTopic(file, kFrameTopic, *v1::RecordedFrame::descriptor());
  file.Write(setup_channel, UnixNs(time), setup_.SerializeAsString());
  file.Flush();
  flushed_ = time;
}

void RecordingWriter::OpenNextInFolder(Instant time) {
  RenewSetup();
  if (setup_.ByteSizeLong() > folder_->file_bytes() / 2) {
    throw InputError(
        "recording.max_mb is too small for the classifier and calibrations that each file holds");
  }
  const std::chrono::sys_time<Duration> date{Duration(UnixNs(time))};
  Open(folder_->NextFile(std::chrono::floor<std::chrono::seconds>(date)), time);
}

// Returns whether that took a new file.
bool RecordingWriter::MakeRoom(std::size_t message_bytes, Instant time) {
  constexpr std::uint64_t kMostFramingBytes = 1024;
  if (!folder_ || file_->SizeBound() + message_bytes + kMostFramingBytes <= folder_->file_bytes())
    return false;
  file_->Close();
  OpenNextInFolder(time);
  return true;
}

void RecordingWriter::Write(std::uint16_t channel, std::string_view message, Instant time) {
  MakeRoom(message.size(), time);
  file_->Write(channel, UnixNs(time), message);
  if (time >= flushed_ + kFlushPeriod) {
    file_->Flush();
    flushed_ = time;
  }
}

std::uint64_t RecordingWriter::UnixNs(Instant time) const {
  return (time + unix_offset_).time_since_epoch().count();
}

}  // namespace lookout
