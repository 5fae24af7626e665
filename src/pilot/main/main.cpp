#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <map>
#include <stdexcept>
#include <thread>

#include "io/host/run_program.hpp"
#include "lookout/client/client.hpp"
#include "lookout/client/key_arguments.hpp"
#include "lookout/client/sender.hpp"
#include "pilot/pilot.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using Command = v1::VelocityCommand;
using Clock = std::chrono::steady_clock;

// Somebody who stands in a doorway usually moves on.
constexpr Duration kLongestWithoutRoute = 20s;

volatile std::sig_atomic_t is_interrupted = 0;  // NOLINT(*-avoid-non-const-global-variables)

struct Arguments {
  std::vector<double> goal_m;
  PilotOptions options;
  std::optional<std::string> policy;
  std::string daemon = "tcp://127.0.0.1:7400";
  std::string vehicle = "tcp://127.0.0.1:7403";
  KeyArguments keys;
};

const char* InWords(Command::State state) {
  static const std::map<Command::State, const char*> kWords{
      {Command::STATE_DRIVING, "driving"},
      {Command::STATE_ARRIVED, "arrived"},
      {Command::STATE_SILENCE, "stopped: no fresh snapshot comes"},
      {Command::STATE_UNSAFE,
       "stopped: Lookout is blind or unsure of its motion, or is a release that this one cannot read"},
      {Command::STATE_UNKNOWN_SPACE, "stopped: the way ahead is not seen"},
      {Command::STATE_NO_ROUTE, "stopped: no way to the goal is known"},
      {Command::STATE_GOAL_LOST, "stopped: Lookout has restarted or lost its pose, and the goal with it"}};
  return kWords.at(state);
}

// Returns the last state.
Command::State Fly(Pilot& pilot, Client& client, Sender& vehicle) {
  Command::State state = Command::STATE_UNKNOWN;
  Instant had_route = Clock::now();
  while (is_interrupted == 0 && state != Command::STATE_ARRIVED && state != Command::STATE_GOAL_LOST &&
         Clock::now() < had_route + kLongestWithoutRoute) {
    const Command command = pilot.Steer(client.Next(50ms).Fresh().get());
    vehicle.Send(command);
    if (std::exchange(state, command.state()) != command.state())
      fmt::print(stderr, "lookout-pilot: {}\n", InWords(state));
    if (state != Command::STATE_NO_ROUTE) had_route = Clock::now();
    pilot.Learn();
  }
  return state;
}

void Run(Arguments& arguments) {
  arguments.options.goal_m = {arguments.goal_m[0], arguments.goal_m[1]};
  if (!arguments.options.goal_m.allFinite() ||
      !std::isfinite(arguments.options.radius_m + arguments.options.top_speed_mps))
    throw InputError("the goal, the radius and the speed must be numbers");
  Pilot pilot(arguments.options, arguments.policy ? ReadPolicy(*arguments.policy) : BuiltInPolicy());
  Client client(arguments.daemon, arguments.keys.Get());
  Sender vehicle(Destination(arguments.vehicle, std::nullopt));
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, [](int) { is_interrupted = 1; });

  fmt::print(stderr,
             "lookout-pilot: the floor in the lidar's blind cone is taken to be clear at the start\n");
  const Command::State state = Fly(pilot, client, vehicle);
  if (state == Command::STATE_DRIVING) vehicle.Send(pilot.Steer(nullptr));
  std::this_thread::sleep_for(50ms);  // For the last command to leave.
  if (state != Command::STATE_ARRIVED) throw std::runtime_error("the goal was not reached");
}

}  // namespace
}  // namespace lookout

int main(int argc, char** argv) {
  using namespace lookout;
  Arguments arguments;
  return RunProgram(
      "lookout-pilot", "Steers a robot to a goal, among the people and obstacles that Lookout tracks.", argc,
      argv, [&](CLI::App& app) {
        app.add_option("--goal", arguments.goal_m, "Metres ahead and to the left of where the robot stands")
            ->type_name("X,Y")
            ->delimiter(',')
            ->expected(2)
            ->required()
            ->check(CLI::Range(-1e4, 1e4).description(""));
        app.add_option("--radius", arguments.options.radius_m,
                       "Of a circle around the vehicle's origin that holds it, in metres")
            ->capture_default_str()
            ->check(CLI::Range(0.1, 1.0));
        app.add_option("--speed", arguments.options.top_speed_mps, "Its top speed, in m/s")
            ->capture_default_str()
            ->check(CLI::Range(0.3, 1.5));
        app.add_flag("--social", arguments.options.is_social, "Prefer ways like those of the people around");
        app.add_option("--policy", arguments.policy,
                       "One from lookout train pilot, in place of the built-in one")
            ->type_name("FILE");
        app.add_option("--daemon", arguments.daemon, "Where Lookout publishes")
            ->type_name("ENDPOINT")
            ->capture_default_str();
        app.add_option("--vehicle", arguments.vehicle, "Where the vehicle takes commands")
            ->type_name("ENDPOINT")
            ->capture_default_str();
        arguments.keys.AddTo(app);
        app.footer(
            "It ends with status 0 at the goal, and with 1 if it cannot get there. It is not a certified "
            "safety function.");
        app.callback([&] { Run(arguments); });
      });
}
