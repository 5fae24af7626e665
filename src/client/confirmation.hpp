#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "lookout/client/connection.hpp"
#include "lookout/v1/confirmation.pb.h"

namespace lookout {

// From the call until the daemon takes it. A client waits longer, so none is taken after it has given up.
constexpr std::chrono::seconds kConfirmationLife{3};

// Where a daemon that publishes on `endpoint` takes confirmations from its own computer. Beside an ipc path,
// it has the same permissions. Else it is an abstract Unix socket, which no two runs share.
std::string LocalConfirmEndpoint(const std::string& endpoint, std::uint64_t run_id);

// Sends it once. Throws InputError if the endpoint is not one.
v1::ConfirmAnswer AskToConfirm(const Destination& destination, const v1::ConfirmRequest& request,
                               std::chrono::steady_clock::time_point called);

v1::ConfirmAnswer NotTaken(const std::string& why);

}  // namespace lookout
