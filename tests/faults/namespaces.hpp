#pragma once

#include <functional>
#include <string>

namespace lookout {

// Runs `body` with a network and mounts of its own, by starting the current test again under unshare(1).
// The test is skipped if this user may make neither.
void InOwnNamespaces(const std::function<void()>& body);

// Throws unless the shell's command succeeds.
void RunShell(const std::string& command);

}  // namespace lookout
