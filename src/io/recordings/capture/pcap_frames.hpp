#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "io/recordings/capture/steady_times.hpp"
#include "io/recordings/capture/udp_frame.hpp"

struct pcap;

namespace lookout {

// The frames of a pcap or pcapng file. It is read once from start to end, so a pipe will do.
class PcapFrames {
 public:
  struct Frame {
    Instant time;
    std::optional<UdpFrame> udp;
  };

  explicit PcapFrames(const std::filesystem::path& path);

  // Valid until the next call; nothing at the end.
  std::optional<Frame> Next();

  [[nodiscard]] double FractionRead() const;
  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] std::uint64_t incomplete_datagrams() const { return fragments_.incomplete_count(); }

  // Why the file could not be read to its end.
  [[nodiscard]] const std::optional<std::string>& cut() const { return cut_; }

 private:
  std::unique_ptr<pcap, void (*)(pcap*)> capture_;
  std::uintmax_t file_bytes_ = 0;
  std::uint64_t frame_bytes_ = 0;
  std::uint64_t count_ = 0;
  SteadyTimes times_;
  IpReassembler fragments_;
  std::optional<std::string> cut_;
};

}  // namespace lookout
