#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <system_error>

#include "apps/tool/commands.hpp"
#include "apps/tool/options.hpp"
#include "apps/tool/progress_bar.hpp"
#include "apps/tool/simulated_image_folder.hpp"
#include "apps/tool/truth_file.hpp"
#include "core/base/input_error.hpp"
#include "io/recordings/capture/pcap_writer.hpp"
#include "io/recordings/capture/udp_sender.hpp"
#include "io/wire/inlet.hpp"
#include "lab/simulation/scene_file.hpp"
#include "lab/simulation/simulated_lidar.hpp"
#include "lab/simulation/wheels.hpp"
#include "lookout/v1/command.pb.h"

namespace lookout {
namespace {

constexpr double kUsualCaptureS = 10;
constexpr double kLongestSimulationS = 1e6;

struct SimArguments {
  std::optional<std::string> commands;
  std::optional<std::string> scene;
  std::optional<std::string> output;
  std::optional<std::string> destination;
  std::optional<std::string> truth;
  std::optional<std::string> images;
  std::optional<double> seconds;
  std::optional<std::uint32_t> seed;
};

// Drives the scene's vehicle by the commands that come.
class RemoteControl {
 public:
  explicit RemoteControl(const std::string& endpoint)
      : inlet_(endpoint, {}, "take commands", kMostCommandBytes) {
    fmt::print(stderr, "lookout: taking commands on {}\n", inlet_.endpoint());
  }

  void Drive(Instant now, SimulatedLidar& lidar) {
    constexpr std::uint32_t kLongestValidMs = 1000;
    if (const auto command = inlet_.Receive<v1::VelocityCommand>({}))
      wheels_.Command({command->x(), command->y()},
                      now + std::chrono::milliseconds(std::min(command->valid_for_ms(), kLongestValidMs)));
    wheels_.Turn(now, lidar);
  }

 private:
  static constexpr std::int64_t kMostCommandBytes = 1024;

  Inlet inlet_;
  Wheels wheels_;
};

void RefuseOneFileForTwoJobs(const std::optional<std::string>& a, const std::optional<std::string>& b) {
  namespace fs = std::filesystem;
  if (!a || !b) return;
  std::error_code absent;
  if (fs::equivalent(*a, *b, absent) ||
      (fs::current_path() / *a).lexically_normal() == (fs::current_path() / *b).lexically_normal()) {
    throw InputError(
        fmt::format("{} is named twice: the scene, --output, --truth and --images must differ", *b));
  }
}

void RefuseNonsense(const SimArguments& arguments) {
  if (!arguments.output && !arguments.destination) {
    throw InputError("say where the packets go: --output FILE.pcap or --to HOST:PORT");
  }
  RefuseOneFileForTwoJobs(arguments.scene, arguments.output);
  RefuseOneFileForTwoJobs(arguments.scene, arguments.truth);
  RefuseOneFileForTwoJobs(arguments.output, arguments.truth);
  RefuseOneFileForTwoJobs(arguments.output, arguments.images);
  RefuseOneFileForTwoJobs(arguments.truth, arguments.images);
}

Scene SceneOf(const SimArguments& arguments) {
  Scene scene = arguments.scene ? LoadScene(*arguments.scene) : BuiltInScene();
  if (arguments.seed) scene.seed = *arguments.seed;
  return scene;
}

void Simulate(const SimArguments& arguments) {
  RefuseNonsense(arguments);
  const Scene scene = SceneOf(arguments);
  SimulatedLidar lidar(scene);

  std::optional<PcapWriter> capture;
  std::optional<UdpSender> sender;
  std::optional<TruthFile> truth;
  std::optional<SimulatedImageFolder> images;
  if (arguments.output) capture.emplace(*arguments.output);
  if (arguments.destination) sender.emplace(*arguments.destination);
  if (arguments.truth) truth.emplace(*arguments.truth, scene);
  if (arguments.images) images.emplace(*arguments.images, scene);
  std::optional<RemoteControl> control;
  if (arguments.commands) control.emplace(*arguments.commands);
  if (truth && sender) truth->Commit();  // It is read while it grows.

  const double seconds = arguments.seconds.value_or(sender ? INFINITY : kUsualCaptureS);
  ProgressBar progress("simulating");
  while (true) {
    const SimulatedPacket& packet = lidar.NextPacket();
    const double done = Seconds(packet.time.time_since_epoch()) / seconds;
    if (done >= 1) break;
    if (std::isfinite(seconds)) progress.Show(done);
    if (capture) capture->Write(packet.bytes, packet.time);
    if (sender) sender->Send(packet.bytes, packet.time);
    if (truth) truth->WriteUpTo(packet.time, lidar);
    if (images) images->WriteUpTo(packet.time);
    if (control) control->Drive(packet.time, lidar);
  }
  if (capture) capture->Close();
  if (truth) truth->Commit();
}

}  // namespace

void AddSimCommand(CLI::App& app) {
  const auto arguments = std::make_shared<SimArguments>();
  CLI::App* command =
      app.add_subcommand("sim", "Simulates a Velodyne in a scene, to a capture or live over UDP");
  command->add_option("SCENE", arguments->scene, "A scene in YAML; without one, a built-in town square")
      ->type_name("FILE");
  CLI::Option* output =
      command->add_option("-o,--output", arguments->output, "Writes the packets to this pcap file")
          ->type_name("FILE");
  command->add_option("--to", arguments->destination, "Sends the packets there, at the sensor's pace")
      ->type_name("HOST:PORT")
      ->excludes(output);
  AddNumberOption(
      *command, "--seconds", arguments->seconds,
      fmt::format("How long; otherwise {} with --output, and until stopped with --to", kUsualCaptureS), 0.001,
      kLongestSimulationS);
  AddSeedOption(*command, arguments->seed, "Replaces the scene's seed: other noise, clothes and paint");
  command
      ->add_option("--truth", arguments->truth, "Writes every object's box and velocity, once a turn, as CSV")
      ->type_name("FILE");
  command
      ->add_option("--images", arguments->images,
                   "Writes the scene's camera to this new folder, with its calibration")
      ->type_name("FOLDER")
      ->needs(output);
  command
      ->add_option("--commands", arguments->commands,
                   "Lets lookout-pilot drive the vehicle, by connecting here")
      ->type_name("ENDPOINT")
      ->excludes(output);
  command->footer(
      "Examples:\n"
      "  lookout sim --to 127.0.0.1:2368\n"
      "  lookout sim yard.yaml --output yard.pcap --seconds 30 --truth yard.csv\n"
      "  lookout sim etc/scenes/smoke.yaml --output smoke.pcap --images smoke-images\n\n"
      "docs/simulator.md describes scene files; etc/scenes/square.yaml is the built-in one.");
  command->callback([arguments] { Simulate(*arguments); });
}

}  // namespace lookout
