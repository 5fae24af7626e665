#include <CLI/CLI.hpp>

#include "base/run_program.hpp"
#include "config/config_arguments.hpp"
#include "daemon/service.hpp"

int main(int argc, char** argv) {
  using namespace lookout;
  ConfigArguments arguments;
  return RunProgram("lookoutd",
                    "Tracks the obstacles that a Velodyne lidar sees, and publishes them over ZeroMQ.", argc,
                    argv, [&](CLI::App& app) {
                      arguments.AddTo(app);
                      app.callback([&] { Serve([&] { return arguments.LoadAsDaemon(); }); });
                    });
}
