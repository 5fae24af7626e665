#include "apps/daemon/reload_request.hpp"

#include <cerrno>
#include <fstream>
#include <stdexcept>
#include <string>
#include <system_error>

#include "apps/daemon/signals.hpp"
#include "core/base/input_error.hpp"

namespace lookout {
namespace {

// It is ignored by default, so a late answer harms no process that has taken the asker's number.
constexpr int kAnswerSignal = SIGURG;

}  // namespace

void RequestReload(pid_t daemon) {
  constexpr std::chrono::seconds kPatience{20};
  // The signal would end any other program.
  std::string name;
  if (std::getline(std::ifstream("/proc/" + std::to_string(daemon) + "/comm"), name) && name != "lookoutd")
    throw InputError("process " + std::to_string(daemon) + " is " + name + ", not lookoutd");
  const Signals answers({kAnswerSignal});
  if (sigqueue(daemon, SIGHUP, {}) != 0)
    throw std::system_error(errno, std::generic_category(),
                            "cannot signal process " + std::to_string(daemon));
  const siginfo_t answer = answers.Wait(kPatience);
  if (answer.si_pid != daemon)
    throw std::runtime_error("the daemon gave no answer; ask as its own user, one request at a time");
  if (answer.si_value.sival_int == 0)
    throw InputError("the file is not wholly in force; the daemon's log and status line say why");
}

void AnswerReload(const siginfo_t& request, bool is_in_force) {
  if (request.si_code == SI_QUEUE)
    sigqueue(request.si_pid, kAnswerSignal, {.sival_int = is_in_force ? 1 : 0});
}

}  // namespace lookout
