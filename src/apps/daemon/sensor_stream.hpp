#pragma once

#include <atomic>
#include <cstdint>
#include <thread>

#include "apps/daemon/recording_queue.hpp"
#include "io/config/config.hpp"
#include "io/wire/publisher.hpp"

namespace lookout {

// Passes the sensors' packets and pictures on to viewers, which make points of them at their own cost. While
// nobody subscribes, none is even copied.
class SensorStream final : public RecordingQueue {
 public:
  // Throws as Publisher does. `config` must outlive it.
  SensorStream(const Config& config, std::uint64_t run_id);
  ~SensorStream() { stopping_ = true; }

  // 0 unless it is on TCP.
  [[nodiscard]] std::uint16_t port() const { return publisher_.port(); }

 private:
  void Run(const Config& config, std::uint64_t run_id);

  Publisher publisher_;
  std::atomic<bool> stopping_ = false;
  std::jthread thread_;
};

}  // namespace lookout
