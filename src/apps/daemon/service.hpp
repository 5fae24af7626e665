#pragma once

#include <functional>
#include <optional>

#include "core/base/time.hpp"
#include "io/config/config.hpp"

// The whole program around the pipeline: its sockets, its log and its signals. Both of these run until
// SIGTERM or SIGINT, and must be called before any thread starts.
namespace lookout {

// Publishes, and records if the configuration says so. It outlives a failure of the recording. `load`
// gives the configuration, at the start and at each SIGHUP. SIGUSR1 has the black box written.
void Serve(const std::function<Config()>& load);

// Publishes nothing, and throws if the recording fails.
void RecordOnly(const Config& config, std::optional<Duration> length);

}  // namespace lookout
