#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "io/recordings/capture/udp_frame.hpp"

namespace lookout {

// Counts the frames of a capture by kind, to tell a user what it holds.
class TrafficTally {
 public:
  // Nothing stands for a frame that is not UDP over IPv4.
  void Add(const std::optional<UdpFrame>& frame);

  [[nodiscard]] bool empty() const { return datagrams_.empty() && other_frames_ == 0; }
  [[nodiscard]] std::string Describe() const;

  // Whether it holds a lidar's position or IMU packets.
  [[nodiscard]] bool HasSidePackets() const;

 private:
  struct Kind {
    std::uint32_t sender;
    std::uint16_t port;
    std::size_t sent_bytes;
    bool cut_short;
    std::string_view side_packets_of;  // A maker, or empty.
    auto operator<=>(const Kind&) const = default;
  };

  std::map<Kind, std::uint64_t> datagrams_;
  std::uint64_t other_datagrams_ = 0;
  std::uint64_t other_frames_ = 0;
};

}  // namespace lookout
