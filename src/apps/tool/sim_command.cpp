#include <fmt/core.h>

#include <array>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <system_error>

#include "apps/tool/commands.hpp"
#include "apps/tool/options.hpp"
#include "apps/tool/progress_bar.hpp"
#include "apps/tool/result_file.hpp"
#include "apps/tool/simulated_image_folder.hpp"
#include "apps/tool/truth_file.hpp"
#include "core/base/input_error.hpp"
#include "io/recordings/capture/folder_listing.hpp"
#include "io/recordings/capture/pcap_writer.hpp"
#include "io/recordings/capture/udp_sender.hpp"
#include "io/wire/inlet.hpp"
#include "lab/evaluation/simulation_recorder.hpp"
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
  std::optional<std::string> poses;
  std::optional<std::string> configuration;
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

  void Drive(Instant now, Vehicle& vehicle) {
    constexpr std::uint32_t kLongestValidMs = 1000;
    if (const auto command = inlet_.Receive<v1::VelocityCommand>({}))
      wheels_.Command({command->x(), command->y(), 0},
                      now + std::chrono::milliseconds(std::min(command->valid_for_ms(), kLongestValidMs)));
    wheels_.Turn(now, vehicle);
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
        fmt::format("{} is named twice: the scene, --output, --truth and the other files must differ", *b));
  }
}

void RefuseNonsense(const SimArguments& arguments) {
  if (!arguments.output && !arguments.destination) {
    throw InputError("say where the packets go: --output FILE or --to HOST:PORT");
  }
  const std::array files{&arguments.scene,  &arguments.output, &arguments.truth,
                         &arguments.images, &arguments.poses,  &arguments.configuration};
  for (std::size_t i = 0; i < files.size(); ++i) {
    for (std::size_t earlier = 0; earlier < i; ++earlier) RefuseOneFileForTwoJobs(*files[earlier], *files[i]);
  }
}

Scene SceneOf(const SimArguments& arguments) {
  Scene scene = arguments.scene ? LoadScene(*arguments.scene) : BuiltInScene();
  if (arguments.seed) scene.seed = *arguments.seed;
  return scene;
}

void WriteConfiguration(const std::filesystem::path& path, const Scene& scene) {
  const std::string stem = path.stem();
  const StoredYaml stored = ConfigurationOf(scene, stem);
  for (std::size_t lidar = 0; lidar < scene.lidar_count(); ++lidar) {
    const auto metadata = stored.files.find(fmt::format("lidars.{}.calibration", lidar));
    if (metadata == stored.files.end()) continue;
    DraftFile draft(path.parent_path() / MetadataName(stem, lidar));
    WriteResult(draft, metadata->second);
  }
  DraftFile draft(path);
  WriteResult(draft, stored.text);
}

// Where the readings go.
class Outlet {
 public:
  Outlet(const SimArguments& arguments, const Scene& scene) {
    if (arguments.destination) {
      sender_.emplace(*arguments.destination);
    } else if (HasExtension(*arguments.output, {".mcap"})) {
      recorder_.emplace(*arguments.output,
                        ReadConfig(YamlDocument::FromStored(ConfigurationOf(scene), "the scene")));
    } else {
      capture_.emplace(*arguments.output);
    }
    if (!recorder_ && (scene.vehicle.wheels || scene.vehicle.imu))
      fmt::print(stderr,
                 "lookout: warning: the vehicle's wheels and IMU are written to an .mcap recording only\n");
  }

  void Write(const Simulation::Reading& reading, Instant now) {
    if (recorder_) return recorder_->Write(reading, now);
    const auto* const packet = std::get_if<const SimulatedPacket*>(&reading);
    if (packet == nullptr) return;
    if (capture_) capture_->Write((*packet)->bytes, now, kFirstSimulatedPort + (*packet)->lidar);
    if (sender_) sender_->Send((*packet)->bytes, now, (*packet)->lidar);
  }

  void Close() {
    if (recorder_) recorder_->Close();
    if (capture_) capture_->Close();
  }

 private:
  std::optional<PcapWriter> capture_;
  std::optional<SimulationRecorder> recorder_;
  std::optional<UdpSender> sender_;
};

void Simulate(const SimArguments& arguments) {
  RefuseNonsense(arguments);
  const Scene scene = SceneOf(arguments);
  Simulation simulation(scene);
  Vehicle& vehicle = simulation.live().vehicle;
  if (arguments.configuration) WriteConfiguration(*arguments.configuration, scene);

  Outlet outlet(arguments, scene);
  std::list<TruthFile> truths;
  if (arguments.truth) truths.emplace_back(*arguments.truth, scene, TruthFile::Subject::kObjects);
  if (arguments.poses) truths.emplace_back(*arguments.poses, scene, TruthFile::Subject::kVehicle);
  std::optional<SimulatedImageFolder> images;
  if (arguments.images) images.emplace(*arguments.images, scene);
  std::optional<RemoteControl> control;
  if (arguments.commands) control.emplace(*arguments.commands);
  if (arguments.destination)
    std::ranges::for_each(truths, &TruthFile::Commit);  // They are read while they grow.

  const double seconds = arguments.seconds.value_or(arguments.destination ? INFINITY : kUsualCaptureS);
  ProgressBar progress("simulating");
  while (true) {
    const Simulation::Reading reading = simulation.Next();
    const Instant now = simulation.now();
    const double done = Seconds(now.time_since_epoch()) / seconds;
    if (done >= 1) break;
    if (std::isfinite(seconds)) progress.Show(done);
    outlet.Write(reading, now);
    for (TruthFile& truth : truths) truth.WriteUpTo(now, vehicle);
    if (images) images->WriteUpTo(now);
    if (control) control->Drive(now, vehicle);
  }
  outlet.Close();
  std::ranges::for_each(truths, &TruthFile::Commit);
}

}  // namespace

void AddSimCommand(CLI::App& app) {
  const auto arguments = std::make_shared<SimArguments>();
  CLI::App* command =
      app.add_subcommand("sim", "Simulates lidars in a scene, to a capture, a recording or live over UDP");
  command->add_option("SCENE", arguments->scene, "A scene in YAML; without one, a built-in town square")
      ->type_name("FILE");
  CLI::Option* output = command
                            ->add_option("-o,--output", arguments->output,
                                         "Writes the packets to this pcap file; or, if it ends in .mcap, a "
                                         "recording with the configuration, odometry and IMU too")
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
  command->add_option("--poses", arguments->poses, "Writes the vehicle's true pose, once a turn, as CSV")
      ->type_name("FILE");
  command
      ->add_option("--write-config", arguments->configuration,
                   "Writes a configuration for the scene's lidars, and any metadata beside it")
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
