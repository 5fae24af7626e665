#include <algorithm>
#include <cmath>

#include "fuzz/target.hpp"
#include "lab/simulation/simulated_lidar.hpp"
#include "sensors/livox/livox.hpp"
#include "sensors/ouster/ouster.hpp"

namespace lookout {
namespace {

std::string TextOfPacket(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

void DecodeAndCheck(LidarDecoder& decoder, std::string_view text, Instant arrival) {
  // A copy, so that the sanitizer sees a read past its end.
  const std::vector<std::byte> datagram(BytesOf(text).begin(), BytesOf(text).end());
  for (const RayBatch& rays : decoder.Decode(datagram, arrival)) {
    Promise(rays.time <= arrival && rays.turn_period > Duration::zero(), "a batch's times are sane");
    for (std::size_t slot = 0; slot < rays.size(); ++slot) {
      const std::optional<TimedRay> ray = rays.RayAt(slot, decoder.beams());
      Promise(ray ? std::abs(ray->direction.norm() - 1) < 1e-3F : !IsReturn(rays.points[slot]),
              "an echo has a direction of length 1");
    }
  }
  for (const ImuSample& sample : decoder.imu_samples())
    Promise(sample.time <= arrival && sample.rate_radps.allFinite(), "an IMU sample is sane");
}

// The input is cut into datagrams of `size`. The last may be short, as an IMU packet is.
FuzzedForm DatagramsOf(const Maker& maker, const DecoderOptions& options, std::size_t size,
                       std::string seed) {
  return {std::move(seed), [&maker, options, size](std::string_view bytes) {
            const auto decoder = maker.make_decoder(options);
            Instant now;
            for (std::size_t at = 0; at < bytes.size(); at += size)
              DecodeAndCheck(*decoder, bytes.substr(at, size), now += std::chrono::milliseconds(1));
          }};
}

FuzzedForm StreamOf(const Maker& maker, const Sensor& sensor) {
  SimulatedLidar lidar({.sensor = sensor});
  DecoderOptions options;
  if (const std::string metadata = lidar.head().Metadata(); !metadata.empty())
    options.calibration = maker.parse_calibration(metadata, "a.json", "");
  const std::string first = TextOfPacket(lidar.NextPacket().bytes);
  std::vector<std::byte> imu;
  lidar.head().WriteImu({.time = {}, .arrival = {}, .acceleration_mps2 = {0, 0, 9.8F}}, imu);
  return DatagramsOf(maker, options, first.size(),
                     first + TextOfPacket(lidar.NextPacket().bytes) + TextOfPacket(imu));
}

FuzzedForm OusterMetadata() {
  SimulatedLidar lidar({.sensor = {.model = "os1-128"}});
  return {lidar.head().Metadata(), [packet = TextOfPacket(lidar.NextPacket().bytes)](std::string_view text) {
            const auto decoder = Ouster().make_decoder(
                {.calibration = Ouster().parse_calibration(std::string(text), "a.json", "")});
            const BeamLayout::Rows& rows = decoder->beams().elevations_rad;
            Promise(std::ranges::adjacent_find(rows, std::greater_equal()) == rows.end(), "elevations rise");
            DecodeAndCheck(*decoder, packet, {});
          }};
}

}  // namespace

FuzzedForms OusterForms() {
  return {StreamOf(Ouster(), {.model = "os1-128"}),
          StreamOf(Ouster(), {.model = "os0-128", .return_mode = ReturnMode::kDual}), OusterMetadata()};
}

FuzzedForms LivoxForms() { return {StreamOf(Livox(), {.model = "mid-360"})}; }

}  // namespace lookout
