#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "capture/recording.hpp"
#include "capture/traffic_tally.hpp"
#include "capture/udp_frame.hpp"

struct pcap;

namespace lookout {

// The datagrams of a capture that went to the port of its first Velodyne data packet, leaving out position
// packets and other sensors. It reads the file once from start to end, so a pipe will do.
class PcapRecording : public Recording {
 public:
  explicit PcapRecording(std::filesystem::path path);

  std::optional<Input> Next() override;
  [[nodiscard]] double FractionRead() const override;
  [[nodiscard]] std::vector<std::string> Warnings() const override;

 private:
  struct Sensor {
    std::uint32_t address;
    std::uint16_t port;
    Instant last_heard;
  };

  Instant Steady(Instant captured);
  bool IsPlayed(const UdpFrame& frame, Instant arrival);

  std::filesystem::path path_;
  std::unique_ptr<pcap, void (*)(pcap*)> capture_;
  std::uintmax_t file_bytes_ = 0;
  std::uint64_t frame_bytes_ = 0;
  std::uint64_t frame_count_ = 0;

  Duration clock_steps_{};
  Instant newest_;

  std::optional<Sensor> sensor_;
  TrafficTally before_sensor_;
  std::uint64_t other_sensors_packets_ = 0;
  std::optional<std::string> cut_;  // Why the file could not be read to its end.
};

}  // namespace lookout
