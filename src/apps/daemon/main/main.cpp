#include <CLI/CLI.hpp>

#include "apps/daemon/reload_request.hpp"
#include "apps/daemon/service.hpp"
#include "io/config/config_arguments.hpp"
#include "io/host/run_program.hpp"

int main(int argc, char** argv) {
  using namespace lookout;
  ConfigArguments arguments;
  pid_t daemon = 0;
  const auto describe = [&](CLI::App& app) {
    arguments.AddTo(app);
    app.add_option("--reload", daemon,
                   "Has that running daemon read its file again, and waits for the outcome")
        ->type_name("PID")
        ->check(CLI::PositiveNumber.description(""))
        ->excludes("--config", "--set");
    app.callback(
        [&] { daemon != 0 ? RequestReload(daemon) : Serve([&] { return arguments.LoadAsDaemon(); }); });
  };
  return RunProgram("lookoutd", "Tracks the obstacles that lidars see, and publishes them over ZeroMQ.", argc,
                    argv, describe);
}
