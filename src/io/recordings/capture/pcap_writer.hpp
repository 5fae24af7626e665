#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

#include "core/base/time.hpp"
#include "io/recordings/capture/draft_file.hpp"
#include "sensors/lidars/makers.hpp"

struct pcap_dumper;

namespace lookout {

// Writes datagrams to a pcap file, as broadcasts from a Velodyne with its factory address. A file that is
// already at the path stays as it is until `Close` has succeeded.
class PcapWriter {
 public:
  explicit PcapWriter(const std::filesystem::path& path);

  // `time` counts from the Unix epoch, and is kept to the microsecond.
  void Write(std::span<const std::byte> payload, Instant time, std::uint16_t port = kDefaultLidarPort);

  // Throws if anything could not be written. Without this call there is no file.
  void Close();

 private:
  DraftFile draft_;
  std::unique_ptr<pcap_dumper, void (*)(pcap_dumper*)> dumper_;
};

}  // namespace lookout
