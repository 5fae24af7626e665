#pragma once

#include <array>
#include <deque>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "io/recordings/capture/bag_file.hpp"
#include "io/recordings/capture/recording.hpp"
#include "io/recordings/capture/steady_times.hpp"
#include "sensors/velodyne/packet_format.hpp"

namespace lookout {

// The Velodyne packets of a ROS 2 bag. Its lidar topics, in name order, are the first `lidar_count` lidars.
// A bag holds whole turns, so their packets are put back in the order in which they arrived.
class BagRecording : public Recording {
 public:
  // `files` are the parts of the bag, in order.
  BagRecording(std::string name, const std::vector<std::filesystem::path>& files, std::size_t lidar_count);

  std::optional<Input> Next() override;
  [[nodiscard]] double FractionRead() const override;
  [[nodiscard]] std::vector<std::string> Warnings() const override;

 private:
  struct Packet {
    Instant arrival;
    std::array<std::byte, kPacketBytes> bytes;
  };

  struct Lidar {
    std::string topic;
    std::deque<Packet> waiting{};
    Duration stamp_offset{};  // From the driver's clock to the recorder's.
  };

  void ChooseTopics(const BagTopics& topics, std::size_t lidar_count);
  bool ReadScan();
  void Unpack(std::span<const std::byte> message, Lidar& lidar) const;
  [[nodiscard]] std::optional<std::size_t> Earliest() const;
  [[nodiscard]] bool IsSettled() const;

  std::string name_;
  std::vector<std::filesystem::path> files_;
  std::size_t file_index_ = 0;
  std::unique_ptr<BagFile> file_;
  std::vector<Lidar> lidars_;
  SteadyTimes log_times_;
  Instant logged_;
  std::optional<Packet> given_;
  std::uint64_t damaged_scans_ = 0;
  std::string damage_;
  std::vector<std::string> warnings_;
};

}  // namespace lookout
