#include <fmt/format.h>

#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <thread>

#include "apps/tool/commands.hpp"
#include "apps/tool/playback_arguments.hpp"
#include "apps/viewer/live_show.hpp"
#include "apps/viewer/replay_show.hpp"
#include "apps/viewer/web_server.hpp"
#include "core/base/input_error.hpp"
#include "io/host/address.hpp"
#include "lookout/client/key_arguments.hpp"

namespace lookout {
namespace {

struct ViewArguments {
  PlaybackArguments playback;
  std::optional<std::string> endpoint;
  KeyArguments keys;
  std::string listen = "127.0.0.1:7480";
};

// Where this computer reaches a daemon that is configured to publish on `endpoint`.
std::string LocalEndpoint(const std::string& endpoint) {
  const bool is_any = endpoint.starts_with("tcp://*:") || endpoint.starts_with("tcp://0.0.0.0:");
  return is_any ? "tcp://127.0.0.1" + endpoint.substr(endpoint.rfind(':')) : endpoint;
}

void View(const ViewArguments& arguments) {
  const std::optional<HostAndPort> address = SplitHostAndPort(arguments.listen);
  if (!address)
    throw InputError(
        fmt::format("--listen: expected HOST:PORT, as in 127.0.0.1:7480, not '{}'", arguments.listen));

  Board board;
  std::optional<ReplayShow> replay;
  std::string endpoint;
  if (arguments.playback.input.empty()) {
    endpoint = arguments.endpoint.value_or(LocalEndpoint(arguments.playback.config.LoadAsDaemon().endpoint));
  } else {
    replay.emplace(arguments.playback.input, arguments.playback.LoadConfig());
  }
  WebServer server(*address, board);
  fmt::print(stderr, "lookout: the viewer is at {}\n", server.url());
  if (!server.is_local())
    fmt::print(stderr, "lookout: warning: anybody who can reach that address sees all that the sensors do\n");

  std::exception_ptr failure;
  std::jthread show([&] {
    try {
      replay ? replay->Run(board) : ShowDaemon(endpoint, arguments.keys.Get(), board);
    } catch (...) {
      failure = std::current_exception();
      server.Stop();
    }
  });
  server.Run();
  board.Close();
  show.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

void AddViewCommand(CLI::App& app) {
  const auto arguments = std::make_shared<ViewArguments>();
  CLI::App& command = *app.add_subcommand("view", "Shows a recording or the running daemon in a browser");
  arguments->playback.AddTo(command);
  CLI::Option* input = command.get_option("INPUT")->required(false);
  command.add_option("--listen", arguments->listen, "Where to serve the page; port 0 is any free one")
      ->type_name("HOST:PORT")
      ->capture_default_str();
  command.add_option("--daemon", arguments->endpoint, "Where the daemon publishes, if not as configured")
      ->type_name("ENDPOINT")
      ->excludes(input);
  arguments->keys.AddTo(command);
  command.footer(
      "Without INPUT it shows the daemon. To watch a robot from elsewhere: ssh -L 7480:127.0.0.1:7480 ROBOT "
      "lookout view");
  command.callback([arguments] { View(*arguments); });
}

}  // namespace lookout
