#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <sstream>
#include <string>
#include <tuple>
#include <vector>

#include "core/base/input_error.hpp"
#include "io/recordings/capture/pcap_writer.hpp"
#include "io/recordings/capture/recording.hpp"
#include "support/packet_source.hpp"
#include "support/scratch_folder.hpp"

namespace lookout {

class RecordingTest : public testing::Test {
 protected:
  struct Contents {
    std::vector<std::size_t> sizes;  // Bytes of a datagram, points of a cloud.
    std::vector<Instant> times;
    std::vector<std::size_t> lidars;
    std::vector<Point> points;
    std::vector<OdometrySample> odometry;
    std::vector<std::string> warnings;
  };

  [[nodiscard]] Contents Read(const std::filesystem::path& path) const {
    Contents contents;
    const auto recording = OpenRecording(path, config);
    while (const auto input = recording->Next()) {
      if (const auto* const cloud = std::get_if<Cloud>(&*input)) {
        contents.sizes.push_back(cloud->points.size());
        contents.times.push_back(cloud->time);
        contents.lidars.push_back(cloud->lidar);
        contents.points.insert(contents.points.end(), cloud->points.begin(), cloud->points.end());
      } else if (const auto* const datagram = std::get_if<Datagram>(&*input)) {
        contents.sizes.push_back(datagram->payload.size());
        contents.times.push_back(datagram->arrival);
        contents.lidars.push_back(datagram->lidar);
      } else {
        contents.odometry.push_back(std::get<OdometrySample>(*input));
      }
    }
    contents.warnings = recording->Warnings();
    return contents;
  }

  [[nodiscard]] std::string Refusal(const std::filesystem::path& path) const {
    try {
      std::ignore = Read(path);
    } catch (const InputError& error) {
      return error.what();
    }
    return "accepted";
  }

  static std::string Slurp(const std::filesystem::path& path) {
    return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
  }

  void Record(PcapWriter& writer, int packets, std::uint16_t port = kDataPort) {
    for (int i = 0; i < packets; ++i) {
      const RawPacket packet = sensor.Next();
      writer.Write(packet.bytes(), sensor.now, port);
    }
  }

  ScratchFolder folder;
  std::filesystem::path capture = folder.path() / "drive.pcap";
  PacketSource sensor;
  Config config;
};

}  // namespace lookout
