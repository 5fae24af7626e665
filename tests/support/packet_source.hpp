#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>

#include "core/base/time.hpp"
#include "sensors/velodyne/lidar_model.hpp"
#include "sensors/velodyne/packet_format.hpp"

namespace lookout {

// The packets of a sensor that sees the same distance in every direction. Set the fields at any time.
struct PacketSource {
  explicit PacketSource(std::string_view name = "vlp-16") : PacketSource(*FindLidarModel(name)) {}
  explicit PacketSource(const LidarModel& sender) : model(&sender), product(sender.product) {}

  RawPacket Next() {
    RawPacket packet;
    packet.set_stamp_us(static_cast<std::int64_t>(stamp_us) % kStampsPerHour);
    packet.set_return_mode(mode);
    packet.set_product(product);
    const PacketLayout layout{model->framing,
                              mode == ReturnMode::kDual && model->framing != Framing::kUnevenBanks};
    if (!layout.has_product()) packet.set_product(++status_);
    if (!layout.has_stamp()) packet.set_stamp_us(status_ % 2 == 0 ? 0x6544204F : 0x32760C21);
    for (std::size_t block = 0; block < kBlocksPerPacket; ++block) {
      packet.set_flag(block, block < layout.used_blocks() ? BankFlag(layout.BankOf(block)) : 0);
      if (block >= layout.used_blocks()) continue;
      packet.set_azimuth(block, static_cast<std::uint16_t>(azimuth_deg * kAzimuthUnitsPerDegree));
      for (std::size_t channel = 0; channel < kChannelsPerBlock; ++channel) {
        packet.set_return(block, channel, distance, channel);
      }
      if ((block + 1) % layout.blocks_per_step() != 0) continue;
      do {
        Turn();
      } while (azimuth_deg >= field_of_view_deg);
    }
    return packet;
  }

  const LidarModel* model;
  std::uint8_t product;
  ReturnMode mode = ReturnMode::kStrongest;
  std::uint16_t distance = 5000;
  double turn_rate_hz = 10;
  double field_of_view_deg = 360;  // From azimuth 0.
  double azimuth_deg = 0;
  double stamp_us = 1'000'000;
  Instant now{std::chrono::seconds(100)};  // The host's time: after `Next`, when that packet arrives.

 private:
  void Turn() {
    azimuth_deg = std::fmod(azimuth_deg + 360e-6 * turn_rate_hz * model->step_period_us, 360);
    stamp_us += model->step_period_us;
    now += FromSeconds(1e-6 * model->step_period_us);
  }

  std::uint8_t status_ = 0;
};

}  // namespace lookout
