#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <vector>

#include "base/input_error.hpp"
#include "capture/pcap_writer.hpp"
#include "capture/recording.hpp"
#include "support/packet_source.hpp"
#include "support/scratch_folder.hpp"

namespace lookout {

class RecordingTest : public testing::Test {
 protected:
  struct Contents {
    std::vector<std::size_t> sizes;  // Bytes of a datagram, points of a cloud.
    std::vector<Instant> times;
    std::vector<std::string> warnings;
  };

  static Contents Read(const std::filesystem::path& path) {
    Contents contents;
    const auto recording = OpenRecording(path);
    while (const auto input = recording->Next()) {
      const auto* const cloud = std::get_if<Cloud>(&*input);
      contents.sizes.push_back(cloud != nullptr ? cloud->points.size()
                                                : std::get<Datagram>(*input).payload.size());
      contents.times.push_back(cloud != nullptr ? cloud->time : std::get<Datagram>(*input).arrival);
    }
    contents.warnings = recording->Warnings();
    return contents;
  }

  static std::string Refusal(const std::filesystem::path& path) {
    try {
      Read(path);
    } catch (const InputError& error) {
      return error.what();
    }
    return "accepted";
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
};

}  // namespace lookout
