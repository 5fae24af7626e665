#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <memory>
#include <string>
#include <system_error>
#include <zmq.hpp>

#include "apps/tool/commands.hpp"
#include "apps/tool/options.hpp"
#include "apps/tool/standard_output.hpp"
#include "core/base/input_error.hpp"

namespace lookout {
namespace {

// Whole or not at all, and never in the place of anything, be it a link.
void WriteKeyFile(const std::string& file, mode_t mode, const std::string& text) {
  const auto refusal = [&](int cause) {
    return InputError(fmt::format("cannot write {}: {}", file, std::generic_category().message(cause)));
  };
  const int descriptor = open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (descriptor < 0) throw refusal(errno);
  errno = ENOSPC;  // A short write sets none.
  const bool is_whole =
      write(descriptor, text.data(), text.size()) == std::ssize(text) && fsync(descriptor) == 0;
  const int cause = errno;
  close(descriptor);
  if (is_whole) return;
  unlink(file.c_str());
  throw refusal(cause);
}

void MakeKeys(const std::string& name) {
  if (std::error_code left_to_open;
      !std::filesystem::path(name).has_filename() || std::filesystem::is_directory(name, left_to_open)) {
    throw InputError(
        fmt::format("'{}' is a folder; add a name for the keys, as in /etc/lookout/robot", name));
  }
  std::string public_key(40, '\0');
  std::string secret_key(40, '\0');
  if (zmq_curve_keypair(public_key.data(), secret_key.data()) != 0) throw zmq::error_t();
  const std::string public_file = name + ".key";
  const std::string secret_file = name + ".key_secret";
  const std::string certificate = fmt::format("curve\n    public-key = \"{}\"\n", public_key);
  WriteKeyFile(
      secret_file, 0600,
      fmt::format("# A secret key for Lookout. Keep it on this computer.\n{}    secret-key = \"{}\"\n",
                  certificate, secret_key));
  try {
    WriteKeyFile(public_file, 0644, "# A public key for Lookout.\n" + certificate);
  } catch (const InputError&) {
    unlink(secret_file.c_str());
    throw;
  }
  WriteOutput(
      fmt::format("{} stays on this computer. For the service, run: chown lookout {}\n"
                  "{} is public: copy it to the other side.\n",
                  secret_file, secret_file, public_file));
}

}  // namespace

void AddKeysCommand(CLI::App& app) {
  const auto name = std::make_shared<std::string>();
  CLI::App* keys = app.add_subcommand("keys", "Makes keys for endpoints that other computers can reach");
  RequireSubcommand(*keys);
  CLI::App* command = keys->add_subcommand("new", "Writes NAME.key and NAME.key_secret; overwrites nothing");
  command->add_option("NAME", *name, "As in /etc/lookout/robot")->required();
  command->footer(
      "Make a pair on the robot and one on each peer. The daemon's keys.secret names its own secret file,\n"
      "and keys.peers the public files of the peers. A peer needs its own secret and the robot's public "
      "file.");
  command->callback([name] { MakeKeys(*name); });
}

}  // namespace lookout
