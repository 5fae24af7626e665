#include "io/recordings/capture/own_recording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "core/base/input_error.hpp"
#include "io/recordings/mcap/mcap_reader.hpp"
#include "io/recordings/record/camera_message.hpp"
#include "io/recordings/record/format.hpp"
#include "io/recordings/record/learning_message.hpp"
#include "io/recordings/record/zones_message.hpp"
#include "io/wire/odometry_message.hpp"
#include "lookout/v1/recording.pb.h"
#include "sensors/camera/teacher/detections_message.hpp"
#include "sensors/camera/video/image_codec.hpp"

namespace lookout {
namespace {

// In name order, which is the order of writing. Those that were renamed to keep them count as older.
std::vector<std::filesystem::path> OwnFilesAt(const std::filesystem::path& path) {
  if (IsOwnRecordingFile(path)) return {path};
  std::vector<std::filesystem::path> files;
  std::error_code no_folder;
  for (const auto& file : std::filesystem::directory_iterator(path, no_folder)) {
    if (file.path().extension() == ".mcap" && IsOwnRecordingFile(file)) files.push_back(file);
  }
  std::ranges::sort(files, {}, [](const std::filesystem::path& file) {
    return std::pair(file.filename().string().starts_with(kRotatedNamePrefix), file);
  });
  return files;
}

template <typename Message>
void ParseRecorded(const McapMessage& from, Message& message, const std::filesystem::path& file) {
  if (!message.ParseFromArray(from.data.data(), static_cast<int>(from.data.size()))) {
    throw InputError(fmt::format("{}: a message on {} is damaged", file.string(), from.channel->topic));
  }
}

// Nothing if the file was cut before it.
std::optional<v1::RecordingSetup> SetupOf(const std::filesystem::path& file) {
  McapReader reader(file);
  const std::optional<McapMessage> first = reader.Next();
  if (!first || first->channel->topic != kSetupTopic) return std::nullopt;
  v1::RecordingSetup setup;
  ParseRecorded(*first, setup, file);
  if (setup.format_version() > kRecordingFormatVersion) {
    throw InputError(fmt::format("{} is in format {} of Lookout {:.20}; this release reads up to format {}",
                                 file.string(), setup.format_version(), setup.release(),
                                 kRecordingFormatVersion));
  }
  return setup;
}

struct RecordedRun {
  v1::RecordingSetup setup;
  std::vector<std::filesystem::path> files;
  std::size_t other_file_count = 0;
};

bool Precedes(const v1::RecordingSetup& older, const v1::RecordingSetup& newer) {
  return older.run_id() == newer.run_id() && older.black_box_cause().empty() &&
         newer.black_box_cause().empty();
}

RecordedRun NewestRun(const std::filesystem::path& path) {
  const std::vector<std::filesystem::path> files = OwnFilesAt(path);
  RecordedRun run;
  for (const std::filesystem::path& file : files | std::views::reverse) {
    std::optional<v1::RecordingSetup> setup = SetupOf(file);
    if (!setup) continue;
    if (!run.files.empty() && !Precedes(*setup, run.setup)) break;
    run.setup = std::move(*setup);
    run.files.push_back(file);
  }
  if (run.files.empty()) throw InputError(path.string() + " is cut short before anything was recorded");
  std::ranges::reverse(run.files);
  run.other_file_count = files.size() - run.files.size();
  return run;
}

StoredYaml StoredConfigurationIn(const v1::RecordingSetup& setup) {
  return {setup.configuration(), {setup.files().begin(), setup.files().end()}};
}

// A key that the run left out may have had another default then, and that is no change by the user.
bool AreAsTheRunBegan(const v1::RecordedOutlines& outlines, const RecordedRun& run) {
  if (AreSame(outlines, run.setup.first_outlines())) return true;
  try {
    const Config own = ReadConfig(YamlDocument::FromStored(StoredConfigurationIn(run.setup), run.files[0]));
    return AreSame(outlines, ToMessage(ZonesAndBodyOf(own.perception)));
  } catch (const InputError&) {
    return false;  // Then they were not read from it.
  }
}

class OwnRecording final : public Recording {
 public:
  OwnRecording(const std::filesystem::path& path, const Config& config)
      : run_(NewestRun(path)),
        lidar_count_(config.inlets.size()),
        cameras_(config.cameras),
        plays_models_(config.uses_recorded_models),
        outlines_(ToMessage(ZonesAndBodyOf(config.perception))),
        plays_reloads_(AreAsTheRunBegan(outlines_, run_)),
        awaits_boxes_(!config.teacher.model.empty()),
        reader_(run_.files.front()) {
    for (const auto& [key, content] : config.stored.files) {
      const auto recorded = run_.setup.files().find(key);
      if (key.starts_with("cameras.") &&
          (recorded == run_.setup.files().end() || recorded->second != content)) {
        warnings_.push_back(key +
                            " has no effect: what the cameras saw is played as it was judged at the time");
      }
    }
    if (run_.other_file_count > 0) {
      warnings_.push_back(fmt::format("the newest {} is played, from {}; files left out: {}",
                                      run_.setup.black_box_cause().empty() ? "run" : "black box",
                                      file().filename().string(), run_.other_file_count));
    }
  }

  std::optional<Input> Next() override {
    // The maps of later files are left out: by then the replay has its own.
    if (const std::string& map = run_.setup.saved_map(); !std::exchange(has_begun_, true) && !map.empty())
      return SavedMap{std::as_bytes(std::span(map))};
    if (setups_outlines_) return std::exchange(setups_outlines_, std::nullopt);
    while (const std::optional<McapMessage> message = NextMessage()) {
      if (message->channel->topic == kFrameTopic) {
        if (std::optional<Input> frame = ToFrame(*message)) return frame;
      }
      if (message->channel->topic == kSetupTopic) {
        if (std::optional<Input> update = FromSetup(*message)) return update;
      }
      if (message->channel->topic != kInputTopic) continue;
      ParseRecorded(*message, input_, file());
      CheckNumber();
      awaits_boxes_ &= !input_.has_detections();
      if (std::optional<Input> input = ToInput()) return input;
    }
    if (!next_number_) throw InputError(file().string() + " is cut short before anything was recorded");
    return std::nullopt;
  }

  [[nodiscard]] double FractionRead() const override {
    return (static_cast<double>(file_index_) + reader_->FractionRead()) /
           static_cast<double>(run_.files.size());
  }

  [[nodiscard]] bool HasOwnTicks() const override { return true; }

  [[nodiscard]] std::vector<std::string> Warnings() const override {
    std::vector<std::string> warnings = warnings_;
    if (reader_->warning()) warnings.push_back(*reader_->warning());
    if (awaits_boxes_)
      warnings.emplace_back(
          "teacher.model has no effect: only recorded detections are played, and there are none");
    if (has_left_out_reloads_)
      warnings.emplace_back(
          "the zones and vehicle.body that are set now take the place of those that were reloaded");
    if (gap_count_ > 0) {
      warnings.push_back(fmt::format(
          "gaps in the recording: {}; after the first, tracks may differ from those that were published",
          gap_count_));
    }
    return warnings;
  }

 private:
  [[nodiscard]] const std::filesystem::path& file() const { return run_.files[file_index_]; }

  std::optional<McapMessage> NextMessage() {
    for (;;) {
      std::optional<McapMessage> message = reader_->Next();
      if (message || file_index_ + 1 == run_.files.size()) return message;
      if (reader_->warning()) warnings_.push_back(*reader_->warning());
      reader_.emplace(run_.files[++file_index_]);
    }
  }

  void CheckNumber() {
    if (!next_number_ && input_.number() != 0) {
      warnings_.push_back(fmt::format(
          "the start of the run is missing, so track ids and the first seconds differ from what was "
          "published{}",
          run_.setup.saved_map().empty() ? "; with no saved map, zones may differ for longer" : ""));
    }
    if (next_number_ && input_.number() != *next_number_) ++gap_count_;
    next_number_ = input_.number() + 1;
  }

  [[nodiscard]] Instant UnixTime(std::int64_t monotonic_ns) const {
    const Duration monotonic(monotonic_ns);
    const Duration offset(run_.setup.unix_offset_ns());
    if (monotonic < Duration() || monotonic > kFarthestStamp || offset < -monotonic ||
        offset > kFarthestStamp - monotonic) {
      throw InputError(fmt::format("{}: input {} has an impossible time", file().string(), input_.number()));
    }
    return Instant(monotonic + offset);
  }

  std::optional<Input> ToFrame(const McapMessage& message) {
    v1::RecordedFrame recorded;
    ParseRecorded(message, recorded, file());
    if (recorded.camera() >= cameras_.size()) return std::nullopt;
    frame_ = CompressedFrame({recorded.image().begin(), recorded.image().end()},
                             UnixTime(recorded.monotonic_ns()));
    if (!frame_) return std::nullopt;
    return CameraFrame{recorded.camera(), &*frame_, &cameras_[recorded.camera()]};
  }

  LearningUpdate ToUpdate(const v1::RecordedLearning& message, Instant arrival) {
    try {
      return learning_.Decode(message, arrival);
    } catch (const InputError& refusal) {
      throw InputError(fmt::format("{}: {}", file().string(), refusal.what()));
    }
  }

  // Nothing if the user has set others, or if they are in force already, as from one file to the next.
  std::optional<Input> ToUpdate(const v1::RecordedOutlines& message) {
    has_left_out_reloads_ = !plays_reloads_;
    if (!plays_reloads_ || AreSame(std::exchange(outlines_, message), message)) return std::nullopt;
    std::optional<ZonesAndBody> outlines = ToZonesAndBody(message);
    if (!outlines) throw InputError(file().string() + ": its zones or vehicle.body are damaged");
    return ZonesUpdate{std::make_shared<ZonesAndBody>(std::move(*outlines))};
  }

  // Of two updates, the second is left for the next call of Next().
  std::optional<Input> FromSetup(const McapMessage& message) {
    v1::RecordingSetup setup;
    ParseRecorded(message, setup, file());
    learning_ = {};
    if (setup.has_outlines()) setups_outlines_ = ToUpdate(setup.outlines());
    if (setup.has_learning() && plays_models_) return ToUpdate(setup.learning(), {});
    return std::exchange(setups_outlines_, std::nullopt);
  }

  // Nothing for a kind of input that a later release has added, or for a camera that is not configured.
  std::optional<Input> ToInput() {
    const Instant arrival = UnixTime(input_.monotonic_ns());
    if (input_.has_tick()) return ClockTick{arrival};
    if (input_.has_confirmation()) return Confirmation{arrival};
    if (input_.has_learning() && plays_models_) return ToUpdate(input_.learning(), arrival);
    if (input_.has_outlines()) return ToUpdate(input_.outlines());
    const auto in_unix_time = [&](auto sample) {
      sample.time += Duration(run_.setup.unix_offset_ns());
      return sample;
    };
    if (input_.has_odometry()) return in_unix_time(ToSample(input_.odometry(), arrival, {}));
    if (input_.has_imu()) return in_unix_time(ToImuSample(input_.imu(), arrival, {}));
    if (input_.has_command()) return in_unix_time(ToCommand(input_.command(), arrival, {}));
    if (input_.has_camera_report() && input_.camera_report().camera() < cameras_.size()) {
      if (const auto report = ToReport(input_.camera_report(), arrival)) return *report;
      throw InputError(fmt::format("{}: input {} is damaged", file().string(), input_.number()));
    }
    if (input_.has_detections()) {
      std::optional<ImageBoxes> found = ToBoxes(input_.detections(), cameras_, arrival);
      if (!found) return std::nullopt;
      found->captured += Duration(run_.setup.unix_offset_ns());
      return *found;
    }
    if (!input_.has_datagram()) return std::nullopt;
    const v1::RecordedInput::Datagram& datagram = input_.datagram();
    if (datagram.lidar() >= lidar_count_) {
      throw InputError(fmt::format("{} holds packets of lidars.{}, which the configuration lacks",
                                   file().string(), datagram.lidar()));
    }
    return Datagram{.lidar = datagram.lidar(),
                    .payload = std::as_bytes(std::span(datagram.payload())),
                    .arrival = arrival,
                    .drops = {.socket = datagram.dropped_by_socket(), .queue = datagram.dropped_by_queue()}};
  }

  RecordedRun run_;
  std::size_t lidar_count_;
  std::vector<CameraOptions> cameras_;
  bool plays_models_;
  LearningDecoder learning_;
  v1::RecordedOutlines outlines_;  // Those in force.
  bool plays_reloads_;
  bool has_left_out_reloads_ = false;
  std::optional<Input> setups_outlines_;
  bool awaits_boxes_;
  bool has_begun_ = false;
  std::size_t file_index_ = 0;
  std::optional<McapReader> reader_;
  v1::RecordedInput input_;
  std::optional<VideoFrame> frame_;
  std::optional<std::uint64_t> next_number_;
  std::uint64_t gap_count_ = 0;
  std::vector<std::string> warnings_;
};

}  // namespace

bool IsOwnRecording(const std::filesystem::path& path) { return !OwnFilesAt(path).empty(); }

std::unique_ptr<Recording> OpenOwnRecording(const std::filesystem::path& path, const Config& config) {
  return std::make_unique<OwnRecording>(path, config);
}

std::optional<StoredYaml> StoredConfigurationOf(const std::filesystem::path& path) {
  if (!IsOwnRecording(path)) return std::nullopt;
  const v1::RecordingSetup setup = NewestRun(path).setup;
  StoredYaml stored = StoredConfigurationIn(setup);
  if (setup.starts_unvouched()) {
    YamlDocument document(stored.text, path);
    document.Set("vehicle.starts_clear=false");
    stored.text = document.Store().text;
  }
  return stored;
}

}  // namespace lookout
