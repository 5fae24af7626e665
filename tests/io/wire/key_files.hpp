#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

#include "io/config/key_options.hpp"
#include "lookout/client/keys.hpp"
#include "support/running_program.hpp"

namespace lookout {

// An interface's name is not taken for local, so this needs keys and yet stays on this computer.
constexpr const char* kGuardedLoopbackPort = "tcp://lo:0";

// Pairs for a robot, a friend whom it admits, and a stranger.
class KeyFiles {
 public:
  KeyFiles() {
    for (const char* name : {"robot", "friend", "stranger"}) {
      RunningProgram tool({LOOKOUT_TOOL, "keys", "new", folder.path() / name});
      if (tool.ExitStatus() != 0) throw std::runtime_error(tool.Errors());
    }
  }

  [[nodiscard]] std::string Public(const std::string& name) const { return folder.path() / (name + ".key"); }
  [[nodiscard]] std::string Secret(const std::string& name) const { return Public(name) + "_secret"; }

  [[nodiscard]] KeyOptions OfDaemon() const { return {Secret("robot"), {Public("friend")}}; }
  [[nodiscard]] ClientKeys Of(const std::string& name) const { return {Secret(name), Public("robot")}; }

  ScratchFolder folder;
};

}  // namespace lookout
