// Slows for the zone "slow" and stops for the zone "stop"; stops also on silence, blindness and a restart.
//
//   build/lookoutd --config examples/zones.yaml &
//   build/examples/example_controller [ENDPOINT [SECRET_KEY DAEMON_KEY]]

#include <chrono>
#include <cstdlib>
#include <exception>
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

std::string_view Decide(const lookout::Reading& reading) {
  const auto snapshot = reading.Fresh();
  if (!snapshot) return "stop: silence";
  const v1::Status status = snapshot->health().status();
  if (status != v1::STATUS_OK && status != v1::STATUS_DEGRADED) return "stop: blind";
  if (!reading.IsClear("stop")) return "stop: zone";
  return status == v1::STATUS_OK && reading.IsClear("slow") ? "go" : "slow";
}

[[noreturn]] void Drive(lookout::Client client) {
  Clock::time_point paused_until;
  std::string_view before;
  for (;;) {
    const lookout::Reading reading = client.Next();
    if (reading.restarted()) paused_until = Clock::now() + kRestartPause;
    const std::string_view command = Clock::now() < paused_until ? "stop: restart" : Decide(reading);
    // Command your motors here, on every turn, so that they stop if this program does.
    if (std::exchange(before, command) != command) std::cout << command << '\n' << std::flush;
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const auto keys = argc > 3 ? std::optional(lookout::ClientKeys{argv[2], argv[3]}) : std::nullopt;
    Drive(argc > 1 ? lookout::Client(argv[1], keys) : lookout::Client());
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
  }
}
