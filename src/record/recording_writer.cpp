#include "record/recording_writer.hpp"

#include <google/protobuf/descriptor.pb.h>

#include "base/input_error.hpp"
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

RecordingWriter::RecordingWriter(const RecordingOptions& options, const v1::RecordingSetup& setup,
                                 Instant start)
    : setup_(setup.SerializeAsString()), unix_offset_(setup.unix_offset_ns()) {
  if (options.is_one_file) {
    Open(options.path, start);
    return;
  }
  folder_.emplace(options.path, options.max_bytes);
  if (setup_.size() > folder_->file_bytes() / 2) {
    throw InputError(
        "recording.max_mb is too small for the classifier and calibrations that each file holds");
  }
  OpenNextInFolder(start);
}

void RecordingWriter::Write(const v1::RecordedInput& input) {
  Write(input_channel_, input.SerializeAsString(), Instant(Duration(input.monotonic_ns())));
}

void RecordingWriter::Write(const v1::RecordedFrame& frame) {
  // The cap on the folder comes first.
  if (folder_ && frame.image().size() > (folder_->file_bytes() - setup_.size()) / 2) return;
  Write(frame_channel_, frame.SerializeAsString(), Instant(Duration(frame.monotonic_ns())));
}

void RecordingWriter::WriteSnapshot(std::string_view message, Instant time) {
  Write(snapshot_channel_, message, time);
}

void RecordingWriter::Open(const std::filesystem::path& path, Instant time) {
  McapWriter& file = file_.emplace(path, kRecorderLibrary);
  const std::uint16_t setup_channel = AddTopic(file, kSetupTopic, *v1::RecordingSetup::descriptor());
  input_channel_ = AddTopic(file, kInputTopic, *v1::RecordedInput::descriptor());
  snapshot_channel_ = AddTopic(file, kSnapshotTopic, *v1::Snapshot::descriptor());
  frame_channel_ = AddTopic(file, kFrameTopic, *v1::RecordedFrame::descriptor());
  file.Write(setup_channel, UnixNs(time), setup_);
  file.Flush();
  flushed_ = time;
}

void RecordingWriter::OpenNextInFolder(Instant time) {
  const std::chrono::sys_time<Duration> date{Duration(UnixNs(time))};
  Open(folder_->NextFile(std::chrono::floor<std::chrono::seconds>(date)), time);
}

void RecordingWriter::Write(std::uint16_t channel, std::string_view message, Instant time) {
  constexpr std::uint64_t kMostFramingBytes = 1024;
  if (folder_ && file_->SizeBound() + message.size() + kMostFramingBytes > folder_->file_bytes()) {
    file_->Close();
    OpenNextInFolder(time);
  }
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
