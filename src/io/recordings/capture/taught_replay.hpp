#pragma once

#include <memory>

#include "io/recordings/capture/recording.hpp"

namespace lookout {

// Follows the frames of `recording` with what the configured model finds in them, as if it took no time.
std::unique_ptr<Recording> AddTeacher(std::unique_ptr<Recording> recording, const Config& config);

}  // namespace lookout
