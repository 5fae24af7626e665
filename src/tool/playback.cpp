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

// `product` is that of the lidar's first data packet, if it had one.
void JudgeLidar(const std::filesystem::path& input, const std::string& prefix, const DecoderOptions& options,
                std::optional<std::uint8_t> product, const LidarHealth& health,
                std::vector<std::string>& warnings) {
  const std::string expected = ExpectedModels(options);
  const PacketCounts& packets = health.packets;
  if (!product) {
    warnings.push_back(fmt::format("{}{} holds no packets of this lidar", prefix, input.string()));
  } else if (packets.decoded == 0) {
    throw InputError(
        fmt::format("{}the packets in {} are not those of {}, going by their product byte ({:#04x}) and "
                    "their spacing",
                    prefix, input.string(), expected, *product));
  }
  const auto warn_of = [&](std::uint64_t count, std::string_view what) {
    if (count > 0) warnings.push_back(fmt::format("{}packets {}: {}", prefix, what, count));
  };
  warn_of(packets.wrong_model, "skipped as not those of " + expected);
  warn_of(packets.malformed, "skipped as malformed");
  warn_of(packets.repeated, "skipped as repeated or late");
  warn_of(packets.lost, "missing from the capture");
}

}  // namespace

std::vector<std::string> Playback::Run(const std::filesystem::path& input, const Config& config) {
  const PerceptionOptions& options = config.perception;
  const std::unique_ptr<Recording> recording = OpenRecording(input, config);
  Perception perception(options, *this);
  ProgressBar progress(input.filename());
  std::optional<Instant> start;
  bool has_packets = false;
  std::vector<std::optional<std::uint8_t>> products(options.lidars.size());

  Play(*recording, perception, [&](const Input& next) {
    progress.Show(recording->FractionRead());
    if (const auto* const cloud = std::get_if<Cloud>(&next)) {
      start = start.value_or(cloud->time);
      length_ = cloud->time + kCloudPeriod - *start;
      OnCloud(*cloud);
    }
    const auto* const datagram = std::get_if<Datagram>(&next);
    if (datagram == nullptr || !IsDataPacket(datagram->payload)) return;
    has_packets = true;
    start = start.value_or(datagram->arrival);
    length_ = datagram->arrival - *start;
    auto& product = products.at(datagram->lidar);
    if (!product) product = RawPacket(datagram->payload.first<kPacketBytes>()).product();
  });

  std::vector<std::string> warnings = recording->Warnings();
  lidars_.resize(products.size());
  for (std::size_t i = 0; has_packets && i < products.size(); ++i) {
    JudgeLidar(input, products.size() > 1 ? fmt::format("lidars.{}: ", i) : "", options.lidars[i].decoder,
               products[i], lidars_[i], warnings);
  }
  return warnings;
}

void Playback::OnSnapshot(const Snapshot& snapshot) {
  lidars_.assign(snapshot.health.lidars.begin(), snapshot.health.lidars.end());
  scan_count_ = snapshot.scan_index + 1;
  ++snapshot_count_;
  OnResult(snapshot);
}

void PrintWarnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) fmt::print(stderr, "lookout: warning: {}\n", warning);
}

}  // namespace lookout
