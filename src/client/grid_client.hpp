#pragma once

#include <memory>
#include <optional>
#include <string>

#include "lookout/client/keys.hpp"
#include "lookout/client/reading.hpp"
#include "lookout/v1/grid.pb.h"

namespace lookout {

// Follows a daemon's grid for planners, from the first call of `Latest`. For one thread at a time.
class GridClient {
 public:
  // Takes what the Client does. Throws std::runtime_error if a key cannot be used.
  explicit GridClient(const std::string& endpoint = "tcp://127.0.0.1:7400",
                      const std::optional<ClientKeys>& keys = std::nullopt);
  GridClient(GridClient&&) noexcept;
  GridClient& operator=(GridClient&&) noexcept;
  ~GridClient();

  // Never waits. Null unless both the grid and `reading`, which tells its port and its age, are fresh.
  std::shared_ptr<const v1::Grid> Latest(const Reading& reading);

 private:
  struct Link;

  std::unique_ptr<Link> link_;
};

struct GridCell {
  v1::CellState state = v1::CELL_STATE_UNKNOWN;
  float height_m = 0;
};

// At a place in the odometry frame. Unknown outside the grid.
GridCell CellAt(const v1::Grid& grid, double x_m, double y_m);

}  // namespace lookout
