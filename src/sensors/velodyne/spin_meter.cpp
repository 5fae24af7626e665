#include "sensors/velodyne/spin_meter.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lookout {

void SpinMeter::Add(const std::optional<PacketMark>& last, ArrivedPacket& packet) {
  constexpr double kSlowest = 1e-6 * kAzimuthUnitsPerTurn;
  constexpr double kWeight = 1.0 / 32;

  const auto steps = static_cast<double>(packet.layout.step_count());
  const double step_us = last ? static_cast<double>(StampGapUs(last->stamp_us, packet.stamp_us)) / steps : 0;
  const bool is_next =
      std::abs(step_us - model_->step_period_us) < 2 * model_->period_spread * model_->step_period_us;
  if (is_next) step_period_us_ += kWeight * (step_us - step_period_us_);

  if (steps == 1) {
    const int step_units = last ? UnitsAhead(last->azimuth, packet.azimuth(0)) : 0;
    if (!is_next || step_units > kMaxStepUnits) {
      packet.usual_step_units = static_cast<float>(units_per_us_ * step_period_us_);
      return;
    }
    packet.usual_step_units = static_cast<float>(step_units);
  }
  const double measured = std::max(packet.usual_step_units / step_period_us_, kSlowest);
  units_per_us_ += (std::exchange(measured_, true) ? kWeight : 1) * (measured - units_per_us_);
}

std::uint32_t SpinMeter::LastFiringStampUs(const ArrivedPacket& packet) const {
  if (!packet.layout.has_stamp()) return packet.stamp_us;
  const auto steps = static_cast<double>(packet.layout.step_count() - 1 - packet.jump_count);
  const double after_first_us =
      steps * step_period_us_ + packet.jump_units / units_per_us_ + model_->firing_times_us.back();
  return (packet.stamp_us + static_cast<std::int64_t>(after_first_us)) % kStampsPerHour;
}

}  // namespace lookout
