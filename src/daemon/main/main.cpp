#include <CLI/CLI.hpp>
#include <cstdlib>
#include <filesystem>

#include "config/config_arguments.hpp"
#include "config/run_program.hpp"
#include "daemon/service.hpp"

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
