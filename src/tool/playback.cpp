#include "tool/playback.hpp"

#include <fmt/format.h>

#include <optional>

#include "base/input_error.hpp"
#include "capture/cloud_files.hpp"
#include "capture/play.hpp"
#include "lidar/lidar_model.hpp"
#include "lidar/packet_format.hpp"
#include "tool/progress_bar.hpp"

namespace lookout {
namespace {

std::string ExpectedModels(const DecoderOptions& options) {
  if (options.model != nullptr) return fmt::format("the configured model ({})", options.model->name);
  std::vector<std::string_view> names;
  for (const LidarModel& model : LidarModels()) names.push_back(model.name);
  return fmt::format("a known model ({})", fmt::join(names, ", "));
}

}  // namespace

std::vector<std::string> Playback::Run(const std::filesystem::path& input, const PerceptionOptions& options) {
  const std::unique_ptr<Recording> recording = OpenRecording(input);
  Perception perception(options, *this);
  ProgressBar progress(input.filename());
  std::optional<Instant> start;
  std::uint8_t product = 0;

  Play(*recording, perception, [&](const Input& next) {
    progress.Show(recording->FractionRead());
    if (const auto* const cloud = std::get_if<Cloud>(&next)) {
      length_ += kCloudPeriod;
      OnCloud(*cloud);
      return;
    }
    const auto* const datagram = std::get_if<Datagram>(&next);
    if (datagram == nullptr || !IsDataPacket(datagram->payload)) return;
    if (!start) {
      start = datagram->arrival;
      product = RawPacket(datagram->payload.first<kPacketBytes>()).product();
    }
    length_ = datagram->arrival - *start;
  });

  const std::string expected = ExpectedModels(options.lidars.front().decoder);
  const PacketCounts& packets = lidar_.packets;
  if (start && packets.decoded == 0) {
    throw InputError(
        fmt::format("the packets in {} are not those of {}, going by their product byte ({:#04x}) and "
                    "their spacing",
                    input.string(), expected, product));
  }
  std::vector<std::string> warnings = recording->Warnings();
  const auto warn_of = [&](std::uint64_t count, std::string_view what) {
    if (count > 0) warnings.push_back(fmt::format("packets {}: {}", what, count));
  };
  warn_of(packets.wrong_model, "skipped as not those of " + expected);
  warn_of(packets.malformed, "skipped as malformed");
  warn_of(packets.repeated, "skipped as repeated or late");
  warn_of(packets.lost, "missing from the capture");
  return warnings;
}

void Playback::OnSnapshot(const Snapshot& snapshot) {
  if (!snapshot.health.lidars.empty()) lidar_ = snapshot.health.lidars.front();
  scan_count_ = snapshot.scan_index + 1;
  ++snapshot_count_;
  OnResult(snapshot);
}

void PrintWarnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) fmt::print(stderr, "lookout: warning: {}\n", warning);
}

}  // namespace lookout
