#include "apps/tool/playback.hpp"

#include <fmt/format.h>

#include <optional>
#include <utility>

#include "apps/tool/progress_bar.hpp"
#include "apps/tool/replay_learning.hpp"
#include "core/base/input_error.hpp"
#include "io/recordings/capture/cloud_files.hpp"
#include "io/recordings/capture/play.hpp"
#include "sensors/lidars/makers.hpp"

namespace lookout {
namespace {

void JudgeLidar(const std::filesystem::path& input, const std::string& prefix, bool was_heard,
                const LidarHealth& health, std::vector<std::string>& warnings) {
  const PacketCounts& packets = health.packets;
  if (!was_heard) {
    warnings.push_back(fmt::format("{}{} holds no packets of this lidar", prefix, input.string()));
  } else if (packets.decoded == 0) {
    throw InputError(
        fmt::format("{}the packets in {} are {}", prefix, input.string(), health.refusal.InWords()));
  }
  const auto warn_of = [&](std::uint64_t count, std::string_view what) {
    if (count > 0) warnings.push_back(fmt::format("{}packets {}: {}", prefix, what, count));
  };
  warn_of(packets.wrong_model, fmt::format("skipped ({})", health.refusal.InWords()));
  warn_of(packets.malformed, "skipped as malformed");
  warn_of(packets.repeated, "skipped as repeated or late");
  warn_of(packets.lost, "missing from the capture");
}

}  // namespace

std::vector<std::string> Playback::Run(const std::filesystem::path& input, const Config& config,
                                       ReplayLearning* learning) {
  learning_ = learning;
  PerceptionOptions options = config.perception;
  options.learns = learning != nullptr;
  const std::unique_ptr<Recording> recording = OpenRecording(input, config);
  Perception perception(options, MakeLidarDecoder, *this);
  if (learning != nullptr) perception.Process(learning->update());
  ProgressBar progress(input.filename());
  std::optional<Instant> start;
  bool has_packets = false;
  std::vector<bool> heard(options.lidars.size());

  Play(*recording, perception, [&](const Input& next) {
    progress.Show(recording->FractionRead());
    if (const auto now = std::exchange(new_snapshot_time_, std::nullopt); now && learning != nullptr) {
      if (const LearningUpdate* const update = learning->Advance(*now)) perception.Process(*update);
    }
    if (const auto* const cloud = std::get_if<Cloud>(&next)) {
      start = start.value_or(cloud->time);
      length_ = cloud->time + kCloudPeriod - *start;
      OnCloud(*cloud);
    }
    const auto* const datagram = std::get_if<Datagram>(&next);
    if (datagram == nullptr || !HoldsRays(datagram->payload)) return;
    has_packets = true;
    start = start.value_or(datagram->arrival);
    length_ = datagram->arrival - *start;
    heard.at(datagram->lidar) = true;
  });

  std::vector<std::string> warnings = recording->Warnings();
  lidars_.resize(heard.size());
  for (std::size_t i = 0; has_packets && i < heard.size(); ++i) {
    JudgeLidar(input, heard.size() > 1 ? fmt::format("lidars.{}: ", i) : "", heard[i], lidars_[i], warnings);
  }
  return warnings;
}

void Playback::OnSnapshot(const Snapshot& snapshot) {
  lidars_.assign(snapshot.health.lidars.begin(), snapshot.health.lidars.end());
  cameras_.assign(snapshot.health.cameras.begin(), snapshot.health.cameras.end());
  scan_count_ = snapshot.scan_index + 1;
  ++snapshot_count_;
  new_snapshot_time_ = snapshot.time;
  OnResult(snapshot);
}

void Playback::OnObservation(const Observation& observation) {
  if (learning_ != nullptr) learning_->Add(observation);
}

void Playback::OnTeacherLabel(const TeacherLabel& label) {
  if (learning_ != nullptr) learning_->Add(label);
}

void Playback::OnWalk(const Walk& walk) {
  if (learning_ != nullptr) learning_->Add(walk);
}

void PrintWarnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) fmt::print(stderr, "lookout: warning: {}\n", warning);
}

}  // namespace lookout
