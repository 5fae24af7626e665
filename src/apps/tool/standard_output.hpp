#pragma once

#include <string_view>

namespace lookout {

// Both throw if results cannot be written, so that a full disk does not pass for success.
void WriteOutput(std::string_view text);
void FlushOutput();

}  // namespace lookout
