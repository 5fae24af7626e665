#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "sensors/velodyne/calibration.hpp"
#include "sensors/velodyne/packet_decoder.hpp"
#include "support/packet_source.hpp"

namespace lookout {

// Made up, with values of the size that real units have.
inline Lasers Hdl64eLasers() {
  Lasers lasers;
  for (int laser = 0; laser < 64; ++laser) {
    lasers.push_back({.elevation_rad = 0.03F - 0.007F * laser,
                      .azimuth_correction_rad = 0.045F * (laser % 8 - 3.5F),
                      .vertical_offset_m = 0.2F - 0.001F * laser,
                      .leftward_offset_m = laser % 2 == 0 ? 0.026F : -0.026F,
                      .range_correction_m = 1.2F + 0.005F * laser});
  }
  return lasers;
}

inline DecoderOptions WithCalibration(const Lasers& lasers) {
  return {.calibration = Calibration{ModelWithLasers(lasers), lasers}};
}

// A sensor wired to a decoder.
struct DecoderRig {
  DecoderRig() = default;
  // With no setting that the model does not need.
  explicit DecoderRig(const LidarModel& model)
      : sensor(model),
        decoder(model.needs_calibration()
                    ? WithCalibration(Hdl64eLasers())
                    : DecoderOptions{.model = std::string(model.twin.empty() ? "" : model.name)}) {}

  void Give(const RawPacket& packet) { Keep(decoder.Decode(packet.bytes(), sensor.now)); }
  void Send(int packets) {
    for (int i = 0; i < packets; ++i) Give(sensor.Next());
  }
  void Lose(int packets) {
    for (int i = 0; i < packets; ++i) sensor.Next();
  }
  void Finish() { Keep(decoder.Finish()); }
  void Keep(std::span<const RayBatch> ready) { decoded.insert(decoded.end(), ready.begin(), ready.end()); }

  [[nodiscard]] PacketCounts counts() const { return decoder.Status({}).packets; }
  [[nodiscard]] std::string_view model_name() const {
    const std::string_view name = decoder.Status({}).model;
    return name.empty() ? "none" : name;
  }

  PacketSource sensor;
  VelodyneDecoder decoder{DecoderOptions{}};
  std::vector<RayBatch> decoded;
};

class DecoderTest : public testing::Test, protected DecoderRig {};

inline long CountReturns(const RayBatch& packet) { return std::ranges::count_if(packet.points, IsReturn); }

}  // namespace lookout
