#pragma once

#include <string>

#include "core/zones/zone.hpp"

namespace lookout {

namespace v1 {
class Cause;
}

void FillCause(const Cause& cause, Duration unix_offset, v1::Cause& out);

// As the clients say it.
std::string CauseInWords(const Cause& cause, Instant now);

}  // namespace lookout
