#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/recordings/capture/pcap_frames.hpp"
#include "io/recordings/capture/recording.hpp"
#include "io/recordings/capture/traffic_tally.hpp"
#include "sensors/lidars/lidar_router.hpp"

namespace lookout {

// The datagrams of a capture that the daemon would have given to its lidars, from the first data packet on.
// A lone lidar that is left on the factory's port takes another one if the capture has nothing for it there.
class PcapRecording : public Recording {
 public:
  PcapRecording(std::filesystem::path path, std::vector<LidarRoute> routes);

  std::optional<Input> Next() override;
  [[nodiscard]] double FractionRead() const override { return frames_.FractionRead(); }
  [[nodiscard]] std::vector<std::string> Warnings() const override;

 private:
  std::optional<std::size_t> Route(const UdpFrame& frame, Instant arrival);
  [[nodiscard]] bool SoonUsesFactoryPort(Instant from) const;
  [[nodiscard]] bool IsFromFirstLidar(const UdpFrame& frame) const;
  [[nodiscard]] std::string FragmentAdvice() const;
  [[noreturn]] void Refuse() const;

  std::filesystem::path path_;
  std::vector<LidarRoute> routes_;
  PcapFrames frames_;
  std::optional<LidarRouter> router_;  // From the first data packet on.
  bool started_ = false;
  TrafficTally before_start_;
  TrafficTally other_lidars_;
};

}  // namespace lookout
