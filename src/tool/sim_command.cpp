#include <fmt/core.h>

#include <array>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <utility>

#include "base/input_error.hpp"
#include "capture/draft_file.hpp"
#include "capture/pcap_writer.hpp"
#include "capture/udp_sender.hpp"
#include "lookout/v1/command.pb.h"
#include "simulation/scene_file.hpp"
#include "simulation/simulated_camera.hpp"
#include "simulation/simulated_lidar.hpp"
#include "simulation/wheels.hpp"
#include "tool/commands.hpp"
#include "tool/progress_bar.hpp"
#include "video/image_file.hpp"
#include "wire/inlet.hpp"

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

// One row for each object at the start of each turn.
class TruthFile {
 public:
  TruthFile(const std::string& path, const Scene& scene) : draft_(path), scene_(scene), file_(draft_.path()) {
    if (!file_) draft_.ThrowCannotWrite();
    file_ << "scan,time_s,id,shape,kind,x,y,z,length,width,height,heading,vx,vy\n";
  }

  void WriteUpTo(Instant now, const SimulatedLidar& lidar) {
    const double time_s = turn_ / scene_.sensor.turn_rate_hz;
    const Instant time{FromSeconds(time_s)};
    if (time > now) return;
    for (const TrueObject& object : lidar.TruthAt(time).objects) {
      const OrientedBox& box = object.box;
      file_ << fmt::format(
          "{},{:.6f},{},{},{},{:.3f},{:.3f},{:.3f},{:.3f},{:.3f},{:.3f},{:.4f},{:.3f},{:.3f}\n", turn_,
          time_s, object.id, ShapeName(scene_.objects[object.id].shape), KindName(object.kind),
          box.centre_m.x(), box.centre_m.y(), (object.bottom_m + object.top_m) / 2, box.length_m, box.width_m,
          object.top_m - object.bottom_m, box.heading_rad, object.velocity_mps.x(), object.velocity_mps.y());
    }
    ++turn_;
    // A live run ends by a signal, which would lose what is buffered.
    if (!file_.flush()) draft_.ThrowCannotWrite();
  }

  // Rows may still follow.
  void Commit() { draft_.Commit(); }

 private:
  DraftFile draft_;
  const Scene& scene_;
  std::ofstream file_;
  std::int64_t turn_ = 0;
};

// The pictures of a scene's camera, named by their times, and its calibration.
class SimulatedImageFolder {
 public:
  SimulatedImageFolder(std::filesystem::path folder, const Scene& scene)
      : folder_(std::move(folder)), camera_(scene) {
    std::error_code fault;
    std::filesystem::create_directory(folder_, fault);
    // Pictures of an earlier run would be replayed among these.
    const bool is_empty = !fault && std::filesystem::is_empty(folder_, fault);
    if (!is_empty) {
      throw InputError(fmt::format("cannot write images to {}: {}", folder_.string(),
                                   fault ? fault.message() : "the folder is not empty"));
    }
    WriteCameraInfo(camera_.settings().intrinsics);
  }

  void WriteUpTo(Instant now) {
    const Instant time{FromSeconds(frame_ / camera_.settings().rate_hz)};
    if (time > now) return;
    const std::chrono::nanoseconds unix_time = time.time_since_epoch();
    WriteImage(folder_ / fmt::format("{:019}.png", unix_time.count()), camera_.Render(time).image);
    ++frame_;
  }

 private:
  // A scene file's lens has no distortion.
  void WriteCameraInfo(const Intrinsics& lens) const {
    DraftFile draft(folder_ / "camera_info.yaml");
    std::ofstream file(draft.path());
    file << fmt::format(
        "image_width: {0}\n"
        "image_height: {1}\n"
        "camera_name: simulated\n"
        "camera_matrix: {{rows: 3, cols: 3, data: [{2}, 0, {4}, 0, {3}, {5}, 0, 0, 1]}}\n"
        "distortion_model: plumb_bob\n"
        "distortion_coefficients: {{rows: 1, cols: 5, data: [0, 0, 0, 0, 0]}}\n"
        "rectification_matrix: {{rows: 3, cols: 3, data: [1, 0, 0, 0, 1, 0, 0, 0, 1]}}\n"
        "projection_matrix: {{rows: 3, cols: 4, data: [{2}, 0, {4}, 0, 0, {3}, {5}, 0, 0, 0, 1, 0]}}\n",
        lens.width_px, lens.height_px, lens.focal_px.x(), lens.focal_px.y(), lens.centre_px.x(),
        lens.centre_px.y());
    if (!file.flush()) draft.ThrowCannotWrite();
    draft.Commit();
  }

  std::filesystem::path folder_;
  SimulatedCamera camera_;
  std::int64_t frame_ = 0;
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
  const double seconds = arguments.seconds.value_or(kUsualCaptureS);
  if (std::isnan(seconds) || seconds <= 0 || seconds > kLongestSimulationS) {
    throw InputError(fmt::format("--seconds must be over 0 and at most {}", kLongestSimulationS));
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
  ProgressBar progress("Simulating");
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
      app.add_subcommand("sim", "Simulate a Velodyne in a scene, to a capture or live over UDP");
  command->add_option("SCENE", arguments->scene, "A scene in YAML; without one, a built-in town square")
      ->type_name("FILE");
  CLI::Option* output =
      command->add_option("-o,--output", arguments->output, "Write the packets to this pcap file")
          ->type_name("FILE");
  command->add_option("--to", arguments->destination, "Send the packets there, at the sensor's pace")
      ->type_name("HOST:PORT")
      ->excludes(output);
  command->add_option(
      "--seconds", arguments->seconds,
      fmt::format("How long; otherwise {} with --output, and until stopped with --to", kUsualCaptureS));
  command->add_option("--seed", arguments->seed, "Replaces the scene's seed: other noise, clothes and paint");
  command
      ->add_option("--truth", arguments->truth, "Write every object's box and velocity, once a turn, as CSV")
      ->type_name("FILE");
  command
      ->add_option("--images", arguments->images,
                   "Write the scene's camera to this new folder, with its calibration")
      ->type_name("FOLDER")
      ->needs(output);
  command
      ->add_option("--commands", arguments->commands,
                   "Let lookout-pilot drive the vehicle, by connecting here")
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
