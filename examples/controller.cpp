// Slows for the zone "slow" and stops for the zone "stop"; stops also on silence, blindness and a restart.
// If it is held by something that it cannot see, it creeps, backs off, or asks somebody to look and confirm.
//
//   build/lookoutd --config examples/zones.yaml &
//   build/examples/example_controller [ENDPOINT [SECRET_KEY DAEMON_KEY]]

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <initializer_list>
#include <iostream>
#include <lookout/client/client.hpp>
#include <optional>
#include <string_view>
#include <utility>

namespace {

namespace v1 = lookout::v1;
using Clock = std::chrono::steady_clock;

// A real controller would drop its plans here, and make new ones.
constexpr std::chrono::seconds kRestartPause{1};

constexpr std::string_view kAskToConfirm = "stop: look around, then confirm";

// SIGUSR1 stands for a button on the vehicle. Only somebody who has looked may confirm, never a program.
std::atomic<bool> is_button_pressed = false;

// What to do while the zone "stop" is not clear. It never moves faster than 0.3 m/s, at which a bumper can
// still stop the vehicle: without one, leave creeping out.
class WayOut {
 public:
  void NoteClear(Clock::time_point now) {
    clear_at_ = now;
    // Not at once, or it would back off and drive up for ever.
    if (now > held_at_ + kLongestManoeuvre) manoeuvred_ = {};
  }

  std::string_view Choose(const lookout::Reading& reading, const v1::Snapshot& snapshot,
                          Clock::time_point now) {
    const Clock::duration step = std::min(now - std::exchange(held_at_, now), kLongestStep);
    // Driving on changes the view, and nothing was seen there.
    const bool may_creep = IsHeldOnlyBy(snapshot, {v1::CAUSE_KIND_SHADOW, v1::CAUSE_KIND_SMOKE});
    // Somebody may lie there, or the floor may end. From farther away the beams reach that place.
    const bool needs_a_look =
        IsHeldOnlyBy(snapshot, {v1::CAUSE_KIND_SHADOW, v1::CAUSE_KIND_SMOKE, v1::CAUSE_KIND_REMEMBERED,
                                v1::CAUSE_KIND_HIDDEN, v1::CAUSE_KIND_NEVER_SEEN, v1::CAUSE_KIND_NO_FLOOR,
                                v1::CAUSE_KIND_DOUBTFUL_POSE});
    // What is in view must leave, or be driven around. Most other causes pass by themselves.
    if (!needs_a_look || now < clear_at_ + kPatience) return "stop: zone";
    if (manoeuvred_ >= kLongestManoeuvre || !(may_creep || reading.IsClear("back"))) return kAskToConfirm;
    manoeuvred_ += step;
    return may_creep ? "creep at 0.3 m/s" : "back off at 0.3 m/s";
  }

 private:
  static constexpr Clock::duration kPatience = std::chrono::seconds(1);
  static constexpr Clock::duration kLongestManoeuvre = std::chrono::seconds(10);
  static constexpr Clock::duration kLongestStep = std::chrono::milliseconds(200);  // Between two snapshots.

  // NOLINTBEGIN(modernize-use-ranges): the client needs only C++17.
  static bool IsHeldOnlyBy(const v1::Snapshot& snapshot, std::initializer_list<v1::CauseKind> kinds) {
    const auto is_listed = [&](const v1::Cause& cause) {
      return std::find(kinds.begin(), kinds.end(), cause.kind()) != kinds.end();
    };
    for (const v1::Zone& zone : snapshot.zones()) {
      const auto& causes = zone.causes();
      if (zone.name() == "stop")
        return !causes.empty() && std::all_of(causes.begin(), causes.end(), is_listed);
    }
    return false;
  }
  // NOLINTEND(modernize-use-ranges)

  Clock::time_point clear_at_ = Clock::now();
  Clock::time_point held_at_ = clear_at_;
  Clock::duration manoeuvred_{};
};

std::string_view Decide(const lookout::Reading& reading, WayOut& way_out) {
  const auto snapshot = reading.Fresh();
  if (!snapshot) return "stop: silence";
  const v1::Status status = snapshot->health().status();
  if (status != v1::STATUS_OK && status != v1::STATUS_DEGRADED) return "stop: blind";
  if (!reading.IsClear("stop")) return way_out.Choose(reading, *snapshot, Clock::now());
  way_out.NoteClear(Clock::now());
  return status == v1::STATUS_OK && reading.IsClear("slow") ? "go" : "slow";
}

[[noreturn]] void Drive(lookout::Client client) {
  Clock::time_point paused_until;
  std::string_view before;
  WayOut way_out;
  for (;;) {
    const lookout::Reading reading = client.Next();
    if (reading.restarted()) paused_until = Clock::now() + kRestartPause;
    const std::string_view command = Clock::now() < paused_until ? "stop: restart" : Decide(reading, way_out);
    // Command your motors here, on every turn, so that they stop if this program does.
    if (std::exchange(before, command) != command) std::cout << command << '\n' << std::flush;
    // A press at any other time is forgotten. The call waits, so it is made only while the vehicle stands.
    if (is_button_pressed.exchange(false) && command == kAskToConfirm) {
      const v1::ConfirmAnswer answer = client.Confirm();
      std::cerr << (answer.taken() ? "confirmed" : "not confirmed: " + answer.why_not()) << '\n';
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  std::signal(SIGUSR1, [](int /*signal*/) { is_button_pressed = true; });
  try {
    const auto keys = argc > 3 ? std::optional(lookout::ClientKeys{argv[2], argv[3]}) : std::nullopt;
    Drive(argc > 1 ? lookout::Client(argv[1], keys) : lookout::Client());
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
  }
}
