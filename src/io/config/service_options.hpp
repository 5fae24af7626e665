#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "core/base/time.hpp"
#include "io/host/address.hpp"

namespace lookout {

// For the threads between a packet and its snapshot.
struct RealTimeOptions {
  std::optional<int> priority;  // SCHED_FIFO's, or 0 for none. Unset, it is asked for but not missed.
  std::vector<int> cpus;        // Empty for any.
};

struct BlackBoxOptions {
  Duration length = std::chrono::seconds(10);  // Zero for no black box.
  std::filesystem::path folder;                // Empty for one in the state folder.
  std::uint64_t max_bytes = 200'000'000;       // Of its files together.
  bool keeps_images = false;
};

// What only the daemon needs. None of it bears on what a replay gives.
struct ServiceOptions {
  RealTimeOptions real_time;
  BlackBoxOptions black_box;
  std::optional<HostAndPort> metrics;
};

}  // namespace lookout
