#include "sensors/velodyne/loss_counter.hpp"

#include <cmath>
#include <utility>

namespace lookout {

std::uint64_t LossCounter::Add(const ArrivedPacket& packet, double period_us, double units_per_us,
                               std::uint32_t turn) {
  // So many that heavy loss does not pass for cropping, and so few that a new setting is soon accepted.
  constexpr std::uint32_t kTurnsRemembered = 16;
  // A stream starts part-way through a turn, so the second whole turn is the last that can clear up a gap.
  constexpr std::uint32_t kTurnsToLearn = 3;

  for (std::size_t block = 0; block < kBlocksPerPacket; ++block) {
    sent_until_turn_[packet.azimuth(block) / kAzimuthUnitsPerDegree] = turn + kTurnsRemembered;
  }
  const bool gap = NoteGap(packet, period_us, units_per_us);
  last_.emplace(packet);
  const bool new_turn = std::exchange(turn_, turn) != turn;
  if (!gap && !new_turn) return 0;
  const std::uint64_t lost = Settle();
  if (new_turn && ++turns_seen_ >= kTurnsToLearn) missing_.fill(0);
  return lost;
}

std::uint64_t LossCounter::Settle() {
  std::uint64_t lost = 0;
  for (int degree = 0; degree < kDegrees; ++degree) {
    if (missing_[degree] > 0 && IsSentAround(degree)) {
      lost += std::exchange(missing_[degree], 0);
    }
  }
  return lost;
}

bool LossCounter::NoteGap(const ArrivedPacket& packet, double period_us, double units_per_us) {
  constexpr double kOutageUs = 500'000;  // Longer silence is reported as such, and not as loss.
  constexpr double kRateWander = 0.05;

  if (!last_ || last_->layout != packet.layout) return false;
  auto gap_us = static_cast<double>(StampGapUs(last_->stamp_us, packet.stamp_us));
  // Arrivals jitter, so without stamps the azimuth tells the time. Whole turns that are lost go uncounted.
  if (!packet.layout.has_stamp() && gap_us <= kOutageUs) {
    gap_us = UnitsAhead(last_->azimuth, packet.raw.azimuth(0)) / units_per_us;
  }
  if (gap_us < 1.5 * period_us || gap_us > kOutageUs) return false;

  // If the head has not turned as far as the stamps say, the sensor's clock was set.
  const double packet_units = period_us * units_per_us;
  const double gap_units = gap_us * units_per_us;
  const double mismatch_units =
      std::remainder(gap_units - UnitsAhead(last_->azimuth, packet.raw.azimuth(0)), kAzimuthUnitsPerTurn);
  if (std::abs(mismatch_units) > packet_units / 2 + kRateWander * gap_units) return false;

  const long periods = std::lround(gap_us / period_us);
  const double units_each = (gap_units - mismatch_units) / static_cast<double>(periods);
  for (long missing = 1; missing < periods; ++missing) {
    const double middle_units = last_->azimuth + (static_cast<double>(missing) + 0.5) * units_each;
    ++missing_[static_cast<std::size_t>(std::abs(middle_units) / kAzimuthUnitsPerDegree) % kDegrees];
  }
  // Past the packet's own ends: at the edge of the field of view, they differ from turn to turn.
  margin_deg_ = static_cast<int>(packet_units / 2 / kAzimuthUnitsPerDegree) + 3;
  return true;
}

bool LossCounter::IsSentAround(int degree) const {
  for (int nearby = degree - margin_deg_; nearby <= degree + margin_deg_; ++nearby) {
    if (sent_until_turn_[(nearby + kDegrees) % kDegrees] <= turn_) return false;
  }
  return true;
}

}  // namespace lookout
