#include <gmock/gmock.h>

#include "apps/daemon/grid_stream.hpp"
#include "apps/daemon/running_daemon.hpp"
#include "lookout/client/grid_client.hpp"

namespace lookout {
namespace {

TEST(GridStream, DrawsNothingForNobody) {
  Config config;
  config.endpoint = "tcp://127.0.0.1:0";
  GridStream stream(config, 1);
  int drawn = 0;
  stream.Offer({}, [&](PlannerGrid& /*grid*/) { ++drawn; });
  EXPECT_EQ(drawn, 0);
}

TEST(GridStream, ReachesTheClientOverTcpAndIpc) {
  const ScratchFolder folder;
  for (const std::string& endpoint :
       {std::string("tcp://127.0.0.1:0"), "ipc://" + (folder.path() / "out").string()}) {
    const RunningDaemon daemon({"publish.endpoint=" + endpoint});
    Client client(daemon.endpoint);
    GridClient grids(daemon.endpoint);
    std::shared_ptr<const v1::Grid> grid;
    ASSERT_TRUE(Eventually([&] { return (grid = grids.Latest(client.Next())) != nullptr; }));
    EXPECT_EQ(grid->states().size(), std::size_t{grid->columns()} * grid->rows());
    EXPECT_GT(grid->cell_size(), 0);
    EXPECT_EQ(grids.Latest(Reading()), nullptr);
  }
}

TEST(GridClient, FindsACellByItsPlaceInTheOdometryFrame) {
  v1::Grid grid;
  grid.set_corner_x(10);
  grid.set_heading(Radians(90.0));
  grid.set_cell_size(0.5);
  grid.set_columns(2);
  grid.set_rows(2);
  grid.set_states(std::string{v1::CELL_STATE_FREE, v1::CELL_STATE_OCCUPIED, 9, v1::CELL_STATE_FREE});
  grid.set_heights_cm(std::string{0, 50, 0, 0});
  EXPECT_EQ(CellAt(grid, 9.9, 0.1).state, v1::CELL_STATE_FREE);
  EXPECT_THAT(CellAt(grid, 9.9, 0.6), testing::FieldsAre(v1::CELL_STATE_OCCUPIED, 0.5F));
  EXPECT_EQ(CellAt(grid, 9.4, 0.1).state, v1::CELL_STATE_UNKNOWN);
  EXPECT_EQ(CellAt(grid, 10.1, 0.1).state, v1::CELL_STATE_UNKNOWN);
}

}  // namespace
}  // namespace lookout
