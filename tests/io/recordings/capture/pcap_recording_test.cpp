#include <pcap/dlt.h>

#include <algorithm>
#include <array>

#include "io/recordings/capture/recording_fixture.hpp"
#include "io/recordings/capture/udp_frame.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using testing::AllOf, testing::ElementsAre, testing::HasSubstr, testing::IsEmpty, testing::SizeIs;

constexpr std::array<std::byte, 512> kPositionPacket{std::byte{1}};

TEST_F(RecordingTest, WhatIsWrittenIsReadBack) {
  const RawPacket packet = sensor.Next();
  const Instant time(1'700'000'000s + 123456us);
  PcapWriter writer(capture);
  writer.Write(packet.bytes(), time);
  writer.Close();

  const auto recording = OpenRecording(capture);
  const auto datagram = std::get<Datagram>(recording->Next().value());
  EXPECT_TRUE(std::ranges::equal(datagram.payload, packet.bytes()));
  EXPECT_EQ(datagram.arrival, time);
  EXPECT_FALSE(recording->Next());
  EXPECT_THAT(recording->Warnings(), IsEmpty());
}

TEST_F(RecordingTest, AWriterThatIsNotClosedLeavesTheOldFile) {
  folder.Write("drive.pcap", "precious");
  {
    PcapWriter writer(capture);
    Record(writer, 10);
  }
  EXPECT_EQ(std::filesystem::file_size(capture), 8);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST_F(RecordingTest, ByDefaultTheFirstLidarIsPlayedOnAnyPortWithItsPositionPackets) {
  PcapWriter writer(capture);
  writer.Write(kPositionPacket, sensor.now, 8308);
  Record(writer, 1, 2400);
  writer.Write(kPositionPacket, sensor.now, 8308);
  writer.Write(std::span(kPositionPacket).first(40), sensor.now, 53);
  writer.Write(std::span(kPositionPacket).first(41), sensor.now, 2400);
  Record(writer, 3, 2401);
  Record(writer, 1, 2400);
  writer.Close();

  const Contents contents = Read(capture);
  EXPECT_THAT(contents.sizes, ElementsAre(1206, 512, 41, 1206));
  EXPECT_THAT(contents.warnings,
              ElementsAre(HasSubstr("3 x UDP of 1206 bytes to port 2401 from 192.168.1.201")));
}

TEST_F(RecordingTest, LidarsAreToldApartByPortAndSender) {
  constexpr std::size_t kFirstSendersLastByte = 24 + 16 + 14 + 15;
  constexpr std::size_t kRecordBytes = 16 + 42 + kPacketBytes;
  PcapWriter writer(capture);
  Record(writer, 1, 2369);
  Record(writer, 3);
  writer.Close();
  std::string bytes = Slurp(capture);
  bytes[kFirstSendersLastByte + 2 * kRecordBytes] = 7;
  folder.Write(capture, bytes);

  EXPECT_THAT(Read(capture).lidars, ElementsAre(0, 0));
  EXPECT_THAT(Read(capture).warnings, ElementsAre(HasSubstr("port 2368 from 192.168.1.7")));

  config.inlets = {
      {.listen = {}, .sender = 0xC0A80107}, {.listen = {}, .sender = 0xC0A801C9}, {.listen = {.port = 2369}}};
  EXPECT_THAT(Read(capture).lidars, ElementsAre(2, 1, 0, 1));
  EXPECT_THAT(Read(capture).warnings, IsEmpty());

  config.inlets = {{.listen = {.port = 2400}}};
  EXPECT_THAT(Refusal(capture), AllOf(HasSubstr("to port 2400, as configured"), HasSubstr("to port 2369")));
}

TEST_F(RecordingTest, ATruncatedCapturePlaysUpToTheCutAndSaysSo) {
  PcapWriter writer(capture);
  Record(writer, 3);
  writer.Close();
  // Inside the last payload, and then inside its record's header.
  for (const int cut_bytes : {100, 1155}) {
    std::filesystem::resize_file(capture, std::filesystem::file_size(capture) - cut_bytes);
    const Contents contents = Read(capture);
    EXPECT_THAT(contents.sizes, SizeIs(2));
    EXPECT_THAT(contents.warnings, ElementsAre(HasSubstr("cut short after 2 packets")));
  }
}

TEST_F(RecordingTest, ACaptureWithNoLidarSaysWhatItHolds) {
  PcapWriter writer(capture);
  writer.Write(kPositionPacket, sensor.now, 8308);
  writer.Write(kPositionPacket, sensor.now, 8308);
  writer.Close();
  EXPECT_THAT(Refusal(capture),
              AllOf(HasSubstr("2 x UDP of 512 bytes to port 8308"), HasSubstr("only its position packets")));
}

TEST_F(RecordingTest, WhatIsNoCaptureIsRefusedByName) {
  EXPECT_THAT(Refusal(capture), HasSubstr("drive.pcap: No such file"));
  EXPECT_THAT(Refusal(folder.Write("empty.pcap", "")), HasSubstr("empty.pcap is not a pcap"));
  EXPECT_THAT(Refusal(folder.Write("notes.txt", std::string(100, 'x'))),
              HasSubstr("notes.txt is not a pcap"));
}

TEST_F(RecordingTest, TimeGoesOnWhenTheWallClockIsSetBack) {
  PcapWriter writer(capture);
  Record(writer, 2);
  sensor.now -= 60s;
  Record(writer, 2);
  writer.Close();
  const std::vector<Instant> times = Read(capture).times;
  EXPECT_TRUE(std::ranges::is_sorted(times));
  EXPECT_NEAR(Milliseconds(times.at(3) - times[2]), 1.327, 0.002);
}

// `link` and then three bytes of UDP to port 2368, with a false IP length and a trailer.
std::vector<std::uint8_t> FrameAfter(std::vector<std::uint8_t> link) {
  for (const int byte : {0x45, 0, 9,    9,    0, 0,  0x40, 0, 64, 17, 0, 0,   1, 2, 3, 4, 5, 6, 7, 8,  //
                         0,    1, 0x09, 0x40, 0, 11, 0,    0, 7,  7,  7, 0xFF}) {
    link.push_back(byte);
  }
  return link;
}

TEST(UdpFrame, IsFoundBehindEachLinkLayer) {
  const std::vector<std::pair<int, std::vector<std::uint8_t>>> links{
      {DLT_EN10MB, {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 8, 0}},
      {DLT_EN10MB, {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x81, 0, 0, 5, 8, 0}},
      {DLT_LINUX_SLL, {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 8, 0}},
      {DLT_LINUX_SLL2, {8, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}},
      {DLT_NULL, {2, 0, 0, 0}},
      {DLT_RAW, {}}};
  for (const auto& [type, header] : links) {
    const std::vector<std::uint8_t> bytes = FrameAfter(header);
    IpReassembler fragments;
    const UdpFrame frame = ParseUdpFrame(type, std::as_bytes(std::span(bytes)), {}, fragments).value();
    EXPECT_EQ(frame.port, kDataPort);
    EXPECT_EQ(frame.payload.size(), 3);
    EXPECT_EQ(frame.payload[0], std::byte{7});
  }
}

}  // namespace
}  // namespace lookout
