#include "apps/daemon/grid_stream.hpp"

#include "apps/daemon/clock.hpp"
#include "apps/daemon/named_thread.hpp"
#include "lookout/client/side_endpoint.hpp"
#include "lookout/v1/grid.pb.h"

namespace lookout {

// States are copied as bytes.
static_assert(sizeof(GridState) == 1 && v1::CELL_STATE_FREE == static_cast<int>(GridState::kFree) &&
              v1::CELL_STATE_OCCUPIED == static_cast<int>(GridState::kOccupied));

GridStream::GridStream(const Config& config, std::uint64_t run_id)
    : run_id_(run_id),
      publisher_(GridEndpoint(config.endpoint, config.grid_port), config.keys, "publish the grid"),
      thread_(StartThread("grid", [this] {
        YieldOnWaking();
        Run();
      })) {}

GridStream::~GridStream() {
  stopping_ = true;
  grid_waiting_.Ring();
}

void GridStream::Run() {
  constexpr Duration kLongestWaitForASubscriber = std::chrono::milliseconds(250);
  while (!stopping_) {
    is_heard_ = publisher_.IsHeard();
    if (const Drawn* drawn = drawn_.Pop()) {
      const std::string bytes = Encode(*drawn);
      publisher_.Send(std::as_bytes(std::span(bytes)));
    }
    grid_waiting_.WaitUntil(Now() + kLongestWaitForASubscriber);
  }
}

std::string GridStream::Encode(const Drawn& drawn) const {
  const PlannerGrid& grid = drawn.grid;
  v1::Grid message;
  message.set_run_id(run_id_);
  message.set_sequence(drawn.sequence);
  message.set_time_ns((drawn.time + UnixOffset()).time_since_epoch().count());
  message.set_monotonic_ns(drawn.time.time_since_epoch().count());
  message.set_valid_for_ms(drawn.valid_for / std::chrono::milliseconds(1));
  message.set_corner_x(grid.corner.position_m.x());
  message.set_corner_y(grid.corner.position_m.y());
  message.set_heading(grid.corner.heading_rad);
  message.set_cell_size(grid.cell_m);
  message.set_columns(PlannerGrid::kSide);
  message.set_rows(PlannerGrid::kSide);
  message.set_states(grid.states.data(), grid.states.size());
  message.set_heights_cm(grid.heights_cm.data(), grid.heights_cm.size());
  return message.SerializeAsString();
}

}  // namespace lookout
