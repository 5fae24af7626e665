#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

#include "core/perception/perception.hpp"
#include "fuzz/sane_snapshots.hpp"
#include "lab/simulation/simulated_lidar.hpp"
#include "sensors/lidars/makers.hpp"
#include "sensors/velodyne/packet_format.hpp"
#include "support/packet_source.hpp"
#include "support/test_models.hpp"

namespace lookout {
namespace {

// It takes several turns to get as far as a track, which is too many bytes to fuzz. So the input is a script
// of mishaps that befall a simulated sensor's packets.
struct Mishap {
  enum class What : std::uint8_t { kByte, kLastingByte, kEveryBlock, kLoss, kRepeat, kDelay, kSize, kCount };

  std::uint8_t packets_before = 0;
  std::uint8_t what = 0;
  std::uint8_t value = 0;
  std::uint8_t offset_high = 0;
  std::uint8_t offset_low = 0;

  [[nodiscard]] What Which() const { return static_cast<What>(what % static_cast<int>(What::kCount)); }
  [[nodiscard]] std::size_t Offset() const { return (256 * offset_high + offset_low) % kPacketBytes; }

  // The bytes that stay wrong in all later packets.
  void AddLasting(std::map<std::size_t, std::byte>& lasting) const {
    if (Which() == What::kLastingByte) lasting[Offset()] = std::byte{value};
    if (Which() != What::kEveryBlock) return;
    for (std::size_t at = Offset() % kBlockBytes; at < kStampOffset; at += kBlockBytes) {
      lasting[at] = std::byte{value};
    }
  }
};

void PlayMishaps(std::span<const SimulatedPacket> packets, std::string_view script) {
  using What = Mishap::What;
  SaneSnapshots observer;
  Perception perception({}, MakeLidarDecoder, observer);
  std::map<std::size_t, std::byte> lasting;
  Duration delay{};
  std::size_t next = 0;
  const auto send = [&](auto bytes, std::size_t size) {
    for (const auto& [offset, value] : lasting) bytes[offset] = value;
    const Instant arrival = packets[next].time + delay;
    if (perception.deadline() < arrival) perception.Tick(arrival);
    perception.Process(Datagram{.payload = std::span(bytes).first(size), .arrival = arrival, .drops = {}});
  };

  for (Mishap mishap; script.size() >= sizeof mishap; script.remove_prefix(sizeof mishap)) {
    std::memcpy(static_cast<void*>(&mishap), script.data(), sizeof mishap);
    for (const std::size_t end = std::min(next + mishap.packets_before, packets.size()); next < end; ++next) {
      send(packets[next].bytes, kPacketBytes);
    }
    if (next >= packets.size()) break;
    const What what = mishap.Which();
    auto bytes = packets[next].bytes;
    if (what == What::kByte) bytes[mishap.Offset()] = std::byte{mishap.value};
    mishap.AddLasting(lasting);
    if (what == What::kDelay) delay += Duration(std::int64_t{1} << (mishap.value % 48));
    send(bytes, what == What::kSize ? mishap.Offset() : kPacketBytes);
    if (what != What::kRepeat) next += what == What::kLoss ? mishap.value : 1;
  }
  perception.Finish();
}

FuzzedForm MishapsOf(const Sensor& sensor) {
  constexpr std::size_t kPacketCount = 160;
  SimulatedLidar lidar({.objects = {{.shape = Shape::kPerson, .motion = {.x_m = 3, .vy_mps = 1}},
                                    {.shape = Shape::kCar, .motion = {.x_m = -5, .y_m = -4}}},
                        .sensor = sensor});
  std::vector<SimulatedPacket> packets(kPacketCount);
  std::ranges::generate(packets, [&] { return lidar.NextPacket(); });
  std::array<Mishap, static_cast<std::size_t>(Mishap::What::kCount)> seed;
  std::uint8_t what = 0;
  for (Mishap& each : seed) each = {.packets_before = 20, .what = what++, .value = 3, .offset_low = 30};
  return {std::string(AsText(std::as_bytes(std::span(seed)))),
          [packets](std::string_view script) { PlayMishaps(packets, script); }};
}

// The last datagram may be short, as a position packet is.
void PlayDatagrams(std::string_view bytes) {
  SaneSnapshots observer;
  Perception perception({}, MakeLidarDecoder, observer);
  Instant now;
  for (std::size_t at = 0; at < bytes.size(); at += kPacketBytes) {
    now += std::chrono::milliseconds(1);
    perception.Process(
        Datagram{.payload = BytesOf(bytes.substr(at, kPacketBytes)), .arrival = now, .drops = {}});
  }
  perception.Finish();
}

}  // namespace

FuzzedForms PacketForms() {
  FuzzedForms forms{MishapsOf({.turn_rate_hz = 20}),
                    MishapsOf({.turn_rate_hz = 20, .return_mode = ReturnMode::kDual}),
                    MishapsOf({.model = "hdl-32e", .turn_rate_hz = 20})};
  for (const LidarModel& model : LidarModels()) {
    PacketSource sensor(model);
    std::string seed;
    for (int i = 0; i < 8; ++i) seed += AsText(sensor.Next().bytes());
    forms.push_back({seed + std::string(kPositionPacketBytes, '\0'), PlayDatagrams});
  }
  return forms;
}

}  // namespace lookout
