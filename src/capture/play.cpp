#include "capture/play.hpp"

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

void Give(const ClockTick& tick, Perception& perception) { perception.Tick(tick.now); }
void Give(const auto& input, Perception& perception) { perception.Process(input); }

}  // namespace

void Play(Recording& recording, Perception& perception, const std::function<void(const Input&)>& on_input) {
  for (bool started = false; const std::optional<Input> input = recording.Next(); started = true) {
    if (on_input) on_input(*input);
    const auto* const datagram = std::get_if<Datagram>(&*input);
    if (datagram != nullptr && started && !recording.HasOwnTicks()) TickUntil(datagram->arrival, perception);
    std::visit([&](const auto& each) { Give(each, perception); }, *input);
  }
  perception.Finish();
}

}  // namespace lookout
