#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdlib>
#include <filesystem>

#include "config/config_arguments.hpp"
#include "config/run_program.hpp"
#include "daemon/clock.hpp"
#include "daemon/health_log.hpp"
#include "daemon/pipeline.hpp"
#include "daemon/receiver.hpp"
#include "wire/publisher.hpp"

namespace lookout {
namespace {

// Empty unless the variable holds an absolute path.
std::filesystem::path FolderFromEnvironment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets it.
  return value != nullptr && value[0] == '/' ? value : "";
}

std::filesystem::path DefaultStateDir() {
  if (auto systemd = FolderFromEnvironment("STATE_DIRECTORY"); !systemd.empty()) return systemd;
  if (const auto xdg = FolderFromEnvironment("XDG_STATE_HOME"); !xdg.empty()) return xdg / "lookout";
  if (const auto home = FolderFromEnvironment("HOME"); !home.empty()) return home / ".local/state/lookout";
  return {};
}

// Made before any thread starts, so that they all leave the signals to Wait().
class StopSignals {
 public:
  StopSignals() {
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGTERM);
    sigaddset(&signals_, SIGINT);
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
  }

  // False after a quarter of a second without one.
  [[nodiscard]] bool Wait() const {
    constexpr timespec kPatience{.tv_sec = 0, .tv_nsec = 250'000'000};
    return sigtimedwait(&signals_, nullptr, &kPatience) > 0;
  }

 private:
  sigset_t signals_{};
};

void LogStart(spdlog::logger& log, const Config& config, const Receiver& receiver,
              const Publisher& publisher) {
  log.info(
      "lookoutd {}, with {}", LOOKOUT_VERSION,
      config.perception.model ? "the classifier in " + config.state_dir.string() : "the built-in classifier");
  for (const auto& [address, buffer_bytes] : receiver.ports()) {
    log.info("listening on UDP {}:{}", address.host, address.port);
    if (buffer_bytes < Receiver::kWantedBufferBytes) {
      log.info("its receive buffer is {} KiB; for more room in a stall, set the sysctl net.core.rmem_max={}",
               buffer_bytes / 1024, Receiver::kWantedBufferBytes);
    }
  }
  log.info("publishing on {}", publisher.endpoint());
}

void Serve(const Config& config) {
  std::signal(SIGPIPE, SIG_IGN);  // Losing the reader of the log is no reason to stop.
  const StopSignals stop;
  std::vector<ListenAddress> addresses;
  for (const LidarInlet& inlet : config.inlets) addresses.push_back(inlet.listen);
  Receiver receiver(addresses);
  Publisher publisher(config.endpoint);
  Pipeline pipeline(config.perception, receiver,
                    [&](std::span<const std::byte> message) { publisher.Send(message); });

  // Only this thread logs, so a log that blocks holds up no snapshot.
  spdlog::logger log("", std::make_shared<spdlog::sinks::stderr_color_sink_st>());
  LogStart(log, config, receiver, publisher);
  HealthLog health_log(receiver.ports(), Now());
  while (!stop.Wait()) {
    const Health* health = pipeline.NewHealth();
    if (health == nullptr) continue;
    if (const auto line = health_log.Update(*health, Now())) {
      log.log(health->status == Status::kOk ? spdlog::level::info : spdlog::level::warn, *line);
    }
  }
  log.info("stopping");
}

}  // namespace
}  // namespace lookout

int main(int argc, char** argv) {
  using namespace lookout;
  ConfigArguments arguments;
  return RunProgram("lookoutd",
                    "Tracks the obstacles that a Velodyne lidar sees, and publishes them over ZeroMQ.", argc,
                    argv, [&](CLI::App& app) {
                      arguments.AddTo(app);
                      app.callback([&] { Serve(arguments.Load(DefaultStateDir())); });
                    });
}
