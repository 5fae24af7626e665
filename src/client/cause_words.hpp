#pragma once

#include <cstdint>
#include <string>

#include "lookout/v1/snapshot.pb.h"

namespace lookout {

// For people: what it is, where, for how long, and what would clear it. `time_ns` is its snapshot's.
std::string CauseInWords(const v1::Cause& cause, std::int64_t time_ns);

}  // namespace lookout
