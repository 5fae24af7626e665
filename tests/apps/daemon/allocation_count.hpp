#pragma once

#include <cstdint>

namespace lookout {

// Allocations so far, by every thread and through every door: new, Eigen and C alike.
std::uint64_t AllocationCount();

}  // namespace lookout
