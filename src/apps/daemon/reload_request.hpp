#pragma once

#include <sys/types.h>

#include <csignal>

// A SIGHUP that is answered, so that `systemctl reload` can wait for the outcome and report it. Signals need
// no socket or file, and only the daemon's own user can exchange them with it.
namespace lookout {

// Returns once that process has all of its configuration file in force. Throws InputError if it has not.
void RequestReload(pid_t daemon);

// Does nothing for a plain SIGHUP.
void AnswerReload(const siginfo_t& request, bool is_in_force);

}  // namespace lookout
