#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <string>
#include <thread>

#include "apps/daemon/doorbell.hpp"
#include "apps/daemon/fresh_queue.hpp"
#include "core/map/planner_grid.hpp"
#include "core/perception/snapshot.hpp"
#include "io/config/config.hpp"
#include "io/wire/publisher.hpp"

namespace lookout {

// Publishes the grid for planners, on a socket and a thread of its own. While nobody subscribes, none is
// drawn.
class GridStream {
 public:
  static constexpr Duration kPeriod = std::chrono::milliseconds(100);

  // Throws as Publisher does.
  GridStream(const Config& config, std::uint64_t run_id);
  ~GridStream();

  // For one thread, with each snapshot. If a grid is wanted, `draw` is given one to fill. Allocates nothing.
  void Offer(const Snapshot& snapshot, const auto& draw) {
    if (!is_heard_.load(std::memory_order_relaxed) || snapshot.time < due_) return;
    due_ = std::max(due_ + kPeriod, snapshot.time + kPeriod / 2);
    drawn_.Write([&](Drawn& slot) {
      slot.sequence = snapshot.sequence;
      slot.time = snapshot.time;
      slot.valid_for = snapshot.valid_for + 2 * kPeriod;
      draw(slot.grid);
    });
    grid_waiting_.Ring();
  }

  // 0 unless it is on TCP.
  [[nodiscard]] std::uint16_t port() const { return publisher_.port(); }

 private:
  struct Drawn {
    std::uint64_t sequence = 0;
    Instant time;
    Duration valid_for{};
    PlannerGrid grid;
  };

  void Run();
  [[nodiscard]] std::string Encode(const Drawn& drawn) const;

  const std::uint64_t run_id_;
  Publisher publisher_;
  FreshQueue<Drawn> drawn_{1};
  Doorbell grid_waiting_;
  Instant due_ = Instant::min();
  std::atomic<bool> is_heard_ = false;
  std::atomic<bool> stopping_ = false;
  std::jthread thread_;
};

}  // namespace lookout
