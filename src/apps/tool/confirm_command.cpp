#include <memory>
#include <stdexcept>
#include <string>

#include "apps/tool/commands.hpp"
#include "apps/tool/standard_output.hpp"
#include "io/config/config.hpp"
#include "lookout/client/client.hpp"
#include "lookout/client/key_arguments.hpp"

namespace lookout {
namespace {

struct ConfirmArguments {
  std::string endpoint = kDefaultEndpoint;
  std::string confirm_endpoint;
  KeyArguments keys;
};

void RunConfirm(const ConfirmArguments& arguments) {
  Client client(arguments.endpoint, arguments.keys.Get());
  const v1::ConfirmAnswer answer = client.Confirm(arguments.confirm_endpoint);
  if (!answer.taken())
    throw std::runtime_error("not confirmed: " + arguments.endpoint + ": " + answer.why_not());
  WriteOutput("Confirmed: what the lidars cannot see around the vehicle counts as empty.\n");
  FlushOutput();
}

}  // namespace

void AddConfirmCommand(CLI::App& app) {
  const auto arguments = std::make_shared<ConfirmArguments>();
  CLI::App& command =
      *app.add_subcommand("confirm", "Tells a running daemon that its hidden surroundings are empty");
  command.add_option("ENDPOINT", arguments->endpoint, "Where it publishes")->capture_default_str();
  command.add_option("--via", arguments->confirm_endpoint, "From another computer: its confirm.endpoint")
      ->type_name("ENDPOINT");
  arguments->keys.AddTo(command);
  command.footer(
      "Look all around the vehicle, and under it, first: it may drive off at once. What a lidar sees is "
      "never\n"
      "overruled. The exit status is 0 only if the daemon took the confirmation.");
  command.callback([arguments] { RunConfirm(*arguments); });
}

}  // namespace lookout
