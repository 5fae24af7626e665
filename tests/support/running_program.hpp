#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "support/eventually.hpp"
#include "support/scratch_folder.hpp"

namespace lookout {

// A child process that does not outlive the test.
class RunningProgram {
 public:
  explicit RunningProgram(std::vector<std::string> words) {
    std::vector<char*> argv(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, folder_.Write("out", "").c_str(), O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, folder_.Write("err", "").c_str(), O_WRONLY, 0);
    const int error = posix_spawnp(&pid_, argv[0], &files, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&files);
    if (error != 0) throw std::runtime_error("cannot run " + words[0]);
  }
  ~RunningProgram() {
    if (status_) return;
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }

  [[nodiscard]] pid_t pid() const { return pid_; }

  void Signal(int signal) const { kill(pid_, signal); }

  // Waits for its end. -1 if a signal ended it, or if it runs on.
  int ExitStatus() {
    int status = 0;
    if (!status_ && Eventually([&] { return waitpid(pid_, &status, WNOHANG) == pid_; })) status_ = status;
    return status_ && WIFEXITED(*status_) ? WEXITSTATUS(*status_) : -1;
  }

  // So far.
  [[nodiscard]] std::string Output() const { return Read("out"); }
  [[nodiscard]] std::string Errors() const { return Read("err"); }

  // Waits for `text` on standard error, and returns the rest of that line.
  [[nodiscard]] std::string LoggedAfter(std::string_view text) const {
    if (!Eventually([&] { return Errors().find('\n', Errors().find(text)) != std::string::npos; })) {
      throw std::runtime_error("no '" + std::string(text) + "' in: " + Errors());
    }
    const std::string rest = Errors().substr(Errors().find(text) + text.size());
    return rest.substr(0, rest.find('\n'));
  }

 private:
  [[nodiscard]] std::string Read(const char* name) const {
    std::ostringstream text;
    text << std::ifstream(folder_.path() / name).rdbuf();
    return text.str();
  }

  ScratchFolder folder_;
  pid_t pid_ = 0;
  std::optional<int> status_;
};

}  // namespace lookout
