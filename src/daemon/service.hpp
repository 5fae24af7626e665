#pragma once

#include <optional>

#include "base/time.hpp"
#include "config/config.hpp"

// The whole program around the pipeline: its sockets, its log and its signals. Both of these run until
// SIGTERM or SIGINT, and must be called before any thread starts.
namespace lookout {

// Publishes, and records if the configuration says so. It outlives a failure of the recording.
void Serve(const Config& config);

// Publishes nothing, and throws if the recording fails.
void RecordOnly(const Config& config, std::optional<Duration> length);

}  // namespace lookout
