#include "sensors/velodyne/model_recognition.hpp"

#include <algorithm>
#include <cmath>

namespace lookout {
namespace {

// Over longer gaps, too many stamps would fit by chance.
constexpr double kMaxPeriods = 16;

}  // namespace

PacketMark::PacketMark(const ArrivedPacket& packet)
    : stamp_us(packet.stamp_us),
      azimuth(packet.raw.azimuth(0)),
      product(packet.product),
      layout(packet.layout) {}

bool CouldHaveSent(const LidarModel& model, const ArrivedPacket& packet) {
  const std::uint8_t product = packet.product;
  return packet.layout.framing == model.framing &&
         (product == model.product || product == model.old_firmware_product);
}

bool Follows(const LidarModel& model, const PacketMark& earlier, const ArrivedPacket& packet) {
  // Real stamps are up to 2 us off; the rest is for a clock that is being steered to GPS time.
  constexpr double kJitterUs = 5;
  constexpr double kRateError = 1e-3;

  if (packet.product != earlier.product || packet.layout != earlier.layout || !CouldHaveSent(model, packet)) {
    return false;
  }
  if (!packet.layout.has_stamp()) return true;
  const auto gap_us = static_cast<double>(StampGapUs(earlier.stamp_us, packet.stamp_us));
  // A clock that stands still gives no reason to doubt the product byte.
  if (gap_us == 0) return earlier.product == model.product;
  const double period_us = model.PacketPeriodUs(packet.layout.dual_return);
  // No other model comes this close, even with packets missing, so here the stamps may be rough.
  if (std::abs(gap_us - period_us) < period_us / 10) return true;
  const double periods = std::clamp(std::rint(gap_us / period_us), 1.0, kMaxPeriods);
  return std::abs(gap_us - periods * period_us) <= kJitterUs + (kRateError + model.period_spread) * gap_us;
}

bool AreTooFarApartToTell(const LidarModel& model, const PacketMark& earlier, const ArrivedPacket& packet) {
  return static_cast<double>(StampGapUs(earlier.stamp_us, packet.stamp_us)) >
         kMaxPeriods * model.PacketPeriodUs(packet.layout.dual_return);
}

bool IsRepeated(const PacketMark& newest, const ArrivedPacket& packet) {
  // Less than half of the quickest turn. A clock that is set back leaves the azimuth running forwards.
  constexpr std::int64_t kMaxDelayUs = 20'000;
  const std::int64_t behind_us = StampGapUs(packet.stamp_us, newest.stamp_us);
  const int behind_units = UnitsAhead(packet.raw.azimuth(0), newest.azimuth);
  if (!packet.layout.has_stamp()) {
    // Less than the narrowest field of view, whose edges would look like a step back.
    constexpr int kMaxBehindUnits = 15 * kAzimuthUnitsPerDegree;
    return packet.layout == newest.layout && -behind_us < kMaxDelayUs && behind_units < kMaxBehindUnits;
  }
  if (behind_us == 0) return behind_units == 0;
  return behind_us > 0 && behind_us < kMaxDelayUs && behind_units < kAzimuthUnitsPerTurn / 2;
}

const LidarModel* RecogniseModel(const PacketMark& earlier, const ArrivedPacket& packet) {
  const auto models = LidarModels();
  const auto fits = [&](const LidarModel& model) {
    return model.twin.empty() && Follows(model, earlier, packet);
  };
  return std::ranges::count_if(models, fits) == 1 ? &*std::ranges::find_if(models, fits) : nullptr;
}

const LidarModel* GuessModel(const ArrivedPacket& packet) {
  constexpr double kMaxUnitsPerUs = 22e-6 * kAzimuthUnitsPerTurn;  // No head is set above 20 turns a second.
  const LidarModel* guess = nullptr;
  for (const LidarModel& model : LidarModels()) {
    if (!model.twin.empty() || !CouldHaveSent(model, packet) ||
        packet.usual_step_units > kMaxUnitsPerUs * model.step_period_us)
      continue;
    if (guess == nullptr || packet.product == model.product) guess = &model;
  }
  return guess;
}

}  // namespace lookout
