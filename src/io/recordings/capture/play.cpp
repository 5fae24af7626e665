#include "io/recordings/capture/play.hpp"

namespace lookout {
namespace {

// Silence in a capture shows as it would have live. Past the first seconds of a gap, which may be of years,
// one more snapshot says all there is to say.
void TickUntil(Instant arrival, Perception& perception) {
  constexpr int kMaxTicks = 250;
  for (int tick = 0; tick < kMaxTicks && perception.deadline() < arrival; ++tick) {
    perception.Tick(perception.deadline());
  }
  if (perception.deadline() < arrival) perception.Tick(arrival);
}

void GiveTo(const ClockTick& tick, Perception& perception) { perception.Tick(tick.now); }
void GiveTo(const CameraFrame& /*frame*/, Perception& /*perception*/) {}
void GiveTo(const auto& input, Perception& perception) { perception.Process(input); }

}  // namespace

void Player::Give(const Input& input) {
  const auto* const datagram = std::get_if<Datagram>(&input);
  const auto* const report = std::get_if<CameraReport>(&input);
  if (datagram != nullptr && needs_ticks_) TickUntil(datagram->arrival, perception_);
  if (report != nullptr && needs_ticks_) TickUntil(report->arrival, perception_);
  needs_ticks_ |= datagram != nullptr && !recording_.HasOwnTicks();
  std::visit([&](const auto& each) { GiveTo(each, perception_); }, input);
}

void Play(Recording& recording, Perception& perception, const std::function<void(const Input&)>& on_input) {
  Player player(recording, perception);
  while (const std::optional<Input> input = recording.Next()) {
    if (on_input) on_input(*input);
    player.Give(*input);
  }
  perception.Finish();
}

}  // namespace lookout
