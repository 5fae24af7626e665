#include <pcap/dlt.h>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "fuzz/sane_snapshots.hpp"
#include "io/host/read_file.hpp"
#include "io/recordings/capture/own_recording.hpp"
#include "io/recordings/capture/pcap_writer.hpp"
#include "io/recordings/capture/play.hpp"
#include "io/recordings/capture/udp_frame.hpp"
#include "io/recordings/mcap/mcap_reader.hpp"
#include "io/recordings/record/format.hpp"
#include "io/recordings/record/recording_writer.hpp"
#include "sensors/lidars/makers.hpp"
#include "support/scratch_folder.hpp"
#include "support/test_models.hpp"
#include "support/test_recordings.hpp"

namespace lookout {
namespace {

using std::filesystem::path;

std::string ContentOf(const path& file) { return ReadFile(file, 1 << 20); }

// Tries every byte of each input, so that a sanitizer sees one that reaches past its buffer.
void ReadInOrder(const path& input, const Config& config = {}) {
  const auto recording = OpenRecording(input, config);
  Instant latest = Instant::min();
  while (const std::optional<Input> next = recording->Next()) {
    Instant time = latest;
    if (const auto* const datagram = std::get_if<Datagram>(&*next)) {
      Promise(std::string(AsText(datagram->payload)).size() <= 0xFFFF, "a payload fits a datagram");
      time = datagram->arrival;
    }
    if (const auto* const cloud = std::get_if<Cloud>(&*next)) time = cloud->time;
    if (const auto* const odometry = std::get_if<OdometrySample>(&*next)) {
      Promise(odometry->twist->allFinite(), "odometry is finite");
    }
    Promise(time >= std::exchange(latest, time), "times never run backwards");
  }
  std::ignore = recording->Warnings();
}

void PlayThrough(const path& input, const Config& config = {}) {
  const auto recording = OpenRecording(input, config);
  SaneSnapshots observer;
  Perception perception(config.perception, MakeLidarDecoder, observer);
  Play(*recording, perception);
}

std::string Counted(std::string_view text) {
  return Raw(static_cast<std::uint32_t>(text.size())).append(text);
}

// The same messages outside any chunk, so that neither compression nor a checksum stands in a fuzzer's way.
std::string Unchunked(const path& file) {
  McapReader reader(file);
  std::string bytes(kMcapMagic);
  const auto add = [&](McapOpcode opcode, const std::string& fields) {
    bytes += Raw(opcode, std::uint64_t{fields.size()}) + fields;
  };
  add(McapOpcode::kHeader, Counted(reader.profile()) + Counted(reader.library()));
  std::map<const McapChannel*, std::uint16_t> ids;
  while (const std::optional<McapMessage> message = reader.Next()) {
    const McapChannel& channel = *message->channel;
    const auto [entry, is_new] = ids.emplace(&channel, ids.size() + 1);
    const std::uint16_t id = entry->second;
    if (is_new) {
      add(McapOpcode::kSchema, Raw(id) + Counted(channel.schema_name));
      add(McapOpcode::kChannel, Raw(id, id) + Counted(channel.topic) + Counted(channel.message_encoding));
    }
    add(McapOpcode::kMessage, Raw(id, 0U, message->time_ns, message->time_ns).append(AsText(message->data)));
  }
  add(McapOpcode::kDataEnd, Raw(0U));
  return bytes;
}

void RecordEachKindOfInput(const path& file) {
  v1::RecordingSetup setup;
  setup.set_format_version(kRecordingFormatVersion);
  RecordingWriter writer({.path = file, .is_one_file = true}, setup, {});
  v1::RecordedInput input;
  const auto write = [&] {
    writer.Write(input);
    input.set_number(input.number() + 1);
    input.set_monotonic_ns(input.monotonic_ns() + 1'000'000);
  };
  PacketSource sensor;
  for (int i = 0; i < 3; ++i) {
    input.mutable_datagram()->set_payload(std::string(AsText(sensor.Next().bytes())));
    write();
    input.mutable_odometry()->set_monotonic_ns(input.monotonic_ns());
    input.mutable_odometry()->mutable_pose()->set_x(0.001 * i);
    input.mutable_odometry()->mutable_twist()->set_x(0.5);
    write();
  }
  input.mutable_tick();
  write();
  input.mutable_camera_report()->set_delay_ns(1000);
  write();
  v1::Detections& found = *input.mutable_detections();
  found.set_monotonic_ns(input.monotonic_ns());
  found.set_width(64);
  found.set_height(48);
  v1::Detections::Box& box = *found.add_boxes();
  box.set_right(20);
  box.set_bottom(30);
  box.set_probability(0.9F);
  write();
  writer.Write(input, {.model = ModelThatSays(Kind::kCyclist), .status = {}, .arrival = {}});
  writer.Close();
}

Config WithExternalMotion() {
  Config config;
  config.perception.motion_source = MotionSource::kExternal;
  return config;
}

}  // namespace

FuzzedForms PcapForms() {
  const ScratchFolder folder;
  const path file = folder.path() / "a.pcap";
  PcapWriter writer(file);
  PacketSource sensor;
  for (int i = 0; i < 3; ++i) {
    const RawPacket packet = sensor.Next();
    writer.Write(packet.bytes(), sensor.now);
  }
  writer.Write(std::array<std::byte, kPositionPacketBytes>{}, sensor.now, kPositionPort);
  writer.Close();

  FuzzedForms forms;
  AddFileForms(forms, {{"a.pcap", ContentOf(file)}}, [](const path& in) { ReadInOrder(in / "a.pcap"); });
  constexpr std::size_t kFirstFrameOffset = 40;
  forms.push_back({ContentOf(file).substr(kFirstFrameOffset, 50), [](std::string_view frame) {
                     for (const int link : {DLT_EN10MB, DLT_LINUX_SLL, DLT_LINUX_SLL2, DLT_NULL, DLT_RAW}) {
                       IpReassembler fragments;
                       const auto udp = ParseUdpFrame(link, BytesOf(frame), {}, fragments);
                       Promise(!udp || AsText(udp->payload).end() <= frame.end(),
                               "a payload is in its frame");
                     }
                   }});
  return forms;
}

FuzzedForms PcdForms() {
  FuzzedForms forms;
  for (const std::string& seed : PcdInEachEncoding()) {
    AddFileForms(forms, {{"a.pcd", seed}}, [](const path& in) { ReadInOrder(in / "a.pcd"); });
  }
  return forms;
}

FuzzedForms KittiForms() {
  std::string cloud;
  for (int ring = 0; ring < 8; ++ring) {
    for (int column = 0; column < 10; ++column) cloud += Raw(4.F, 0.03F * column, 0.1F * ring - 0.8F, 0.5F);
  }
  const std::string pose = "1 0 0 0.5 0 1 0 0 0 0 1 0\n";
  const std::string times = "2011-09-26 13:04:32.335\n2011-09-26 13:04:32.435\n";
  std::string oxts = "49 8.4 112";
  for (int i = 0; i < 27; ++i) oxts += " 0.1";
  const auto read = [](const path& in) { ReadInOrder(in, WithExternalMotion()); };

  FuzzedForms forms;
  AddFileForms(forms, {{"1.bin", cloud}}, [](const path& in) { PlayThrough(in); }, {{"0.bin", cloud}});
  AddFileForms(forms,
               {{"times.txt", "0\n1.0e-1\n"}, {"poses.txt", pose + pose}, {"calib.txt", "Tr: " + pose}}, read,
               {{"velodyne/0.bin", cloud}, {"velodyne/1.bin", cloud}});
  AddFileForms(forms,
               {{"oxts/timestamps.txt", times},
                {"oxts/data/0.txt", oxts},
                {"calib_imu_to_velo.txt", "R: 1 0 0 0 1 0 0 0 1\nT: 1 0 0\n"}},
               read,
               {{"oxts/data/1.txt", oxts},
                {"velodyne_points/timestamps.txt", times},
                {"velodyne_points/data/0.bin", cloud},
                {"velodyne_points/data/1.bin", cloud}});
  return forms;
}

FuzzedForms McapForms() {
  const ScratchFolder folder;
  const path file = folder.path() / "a.mcap";
  RecordEachKindOfInput(file);
  Config config = WithExternalMotion();
  config.uses_recorded_models = true;
  config.cameras = {{.intrinsics = Intrinsics::Ideal(64, 48, 1)}};
  config.perception.camera_count = 1;

  FuzzedForms forms;
  AddFileForms(forms, {{"a.mcap", ContentOf(file)}}, [](const path& in) {
    for (McapReader reader(in / "a.mcap"); reader.Next();) continue;
    McapReader(in / "a.mcap").SkipToEnd();
  });
  AddFileForms(forms, {{"a.mcap", Unchunked(file)}}, [config](const path& in) {
    if (StoredConfigurationOf(in)) PlayThrough(in, config);
  });
  return forms;
}

FuzzedForms BagForms() {
  using namespace std::chrono_literals;
  const ScratchFolder folder;
  const std::vector messages{ScanAt("/top", 9s), ScanAt("/rear", 10s)};
  const path mcap = folder.path() / "a.mcap";
  const path sqlite = folder.path() / "a.db3";
  WriteMcapBag(mcap, messages);
  WriteSqliteBag(sqlite, messages);
  Config config;
  config.inlets.resize(2);

  FuzzedForms forms;
  for (const FuzzedFiles& bag : {FuzzedFiles{{"a.mcap", ContentOf(mcap)}},
                                 {{"a.mcap", Unchunked(mcap)}},
                                 {{"a.db3", ContentOf(sqlite)}}}) {
    AddFileForms(forms, bag, [config](const path& in) {
      if (!IsOwnRecording(in)) ReadInOrder(in, config);
    });
  }
  return forms;
}

}  // namespace lookout
