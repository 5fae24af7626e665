#pragma once

#include <cstdint>
#include <optional>

#include "sensors/velodyne/arrived_packet.hpp"
#include "sensors/velodyne/lidar_model.hpp"
#include "sensors/velodyne/model_recognition.hpp"

namespace lookout {

// How fast a sensor fires and turns. Packets say neither.
class SpinMeter {
 public:
  SpinMeter() = default;
  explicit SpinMeter(const LidarModel& model) : model_(&model), step_period_us_(model.step_period_us) {}

  // Also gives a packet that has only one azimuth its `usual_step_units`.
  void Add(const std::optional<PacketMark>& last, ArrivedPacket& packet);

  // In azimuth units. A head that has stalled is taken to turn once a second.
  [[nodiscard]] double units_per_us() const { return units_per_us_; }

  [[nodiscard]] double step_period_us() const { return step_period_us_; }

  [[nodiscard]] double PacketPeriodUs(const PacketLayout& layout) const {
    return step_period_us_ * static_cast<double>(layout.step_count());
  }
  [[nodiscard]] std::uint32_t LastFiringStampUs(const ArrivedPacket& packet) const;

 private:
  const LidarModel* model_ = nullptr;
  double step_period_us_ = 0;
  double units_per_us_ = 10e-6 * kAzimuthUnitsPerTurn;  // The factory's setting.
  bool measured_ = false;
};

}  // namespace lookout
