#include <gmock/gmock.h>

#include "core/zones/zone_trial.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

// The items of the cells that lie within a square about a place in the odometry frame.
std::vector<std::size_t> ItemsAround(const PlannerGrid& grid, const Eigen::Vector2d& place_m,
                                     double half_side_m) {
  const Eigen::Vector2d middle = grid.corner.Inverse().Transform() * place_m / grid.cell_m;
  const Eigen::Array2i from = (middle.array() - half_side_m / grid.cell_m).cast<int>();
  const Eigen::Array2i to = (middle.array() + half_side_m / grid.cell_m).cast<int>();
  std::vector<std::size_t> items;
  for (int y = from.y(); y <= to.y(); ++y) {
    for (int x = from.x(); x <= to.x(); ++x) items.push_back(y * PlannerGrid::kSide + x);
  }
  return items;
}

std::set<GridState> StatesAround(const PlannerGrid& grid, const Eigen::Vector2d& place_m,
                                 double half_side_m = 0.2) {
  std::set<GridState> states;
  for (const std::size_t item : ItemsAround(grid, place_m, half_side_m)) states.insert(grid.states.at(item));
  return states;
}

int TopAroundCm(const PlannerGrid& grid, const Eigen::Vector2d& place_m) {
  int top_cm = 0;
  for (const std::size_t item : ItemsAround(grid, place_m, 0.2))
    top_cm = std::max<int>(top_cm, grid.heights_cm.at(item));
  return top_cm;
}

TEST(GridForPlanners, HasSolidsOccupiedSeenFloorFreeAndTheRestUnknown) {
  ZonedRobot robot({.objects = {Wall({5, -2}, {5, 2}, 1.5), BoxAt(0, 4.5, {1, 1, 0.6})}},
                   Rectangle(1, 2, 0.5), FixedSensor());
  robot.StatesFor(600ms);
  const PlannerGrid grid = robot.Grid();
  EXPECT_THAT(StatesAround(grid, {4.9, 1}), testing::Contains(GridState::kOccupied));
  EXPECT_NEAR(TopAroundCm(grid, {4.9, 1}), 150, 20);
  EXPECT_THAT(StatesAround(grid, {0, 4}), testing::Contains(GridState::kOccupied));
  EXPECT_NEAR(TopAroundCm(grid, {0, 4}), 60, 15);

  for (const Eigen::Vector2d& open_m :
       {Eigen::Vector2d(4, 0), Eigen::Vector2d(0, -4), Eigen::Vector2d(-5, 1)}) {
    EXPECT_THAT(StatesAround(grid, open_m), ElementsAre(GridState::kFree)) << open_m.transpose();
    EXPECT_EQ(TopAroundCm(grid, open_m), 0);
  }
  EXPECT_THAT(StatesAround(grid, {6.5, 0}, 1), ElementsAre(GridState::kUnknown)) << "behind the wall";
  EXPECT_THAT(StatesAround(grid, {-1.5, 0}, 0.8), ElementsAre(GridState::kUnknown)) << "in the blind cone";

  robot.Send(Confirmation{robot.now()});
  robot.StatesFor(200ms);
  EXPECT_THAT(StatesAround(robot.Grid(), {-1.5, 0}, 0.8), ElementsAre(GridState::kFree));
  EXPECT_THAT(StatesAround(robot.Grid(), {6.5, 0}, 1), ElementsAre(GridState::kUnknown));
}

TEST(GridForPlanners, KeepsThingsInTheirPlaceAsTheVehicleDrivesAndTurns) {
  ZonedRobot robot({.objects = {BoxAt(4.5, 0, {0.4, 0.4, 0.3})},
                    .vehicle = {.motion = {.vx_mps = 1.5, .yaw_rate_radps = 0.25}}},
                   Rectangle(1, 2, 0.5));
  robot.StatesFor(2400ms);  // The box is then under the lowest beam.
  const PlannerGrid grid = robot.Grid();
  EXPECT_THAT(StatesAround(grid, {4.3, 0}), testing::Contains(GridState::kOccupied));
  EXPECT_THAT(StatesAround(grid, {4.3, 2}, 0.5), ElementsAre(GridState::kFree));
}

TEST(GridForPlanners, HasNoTrailBehindAWalker) {
  ZonedRobot robot({.objects = {{.shape = Shape::kPerson, .motion = {.x_m = 4.5, .y_m = -2, .vy_mps = 1.5}}}},
                   Rectangle(1, 2, 0.5));
  robot.StatesFor(2s);
  const PlannerGrid grid = robot.Grid();
  EXPECT_THAT(StatesAround(grid, {4.4, 0.9}), testing::Contains(GridState::kOccupied));
  EXPECT_THAT(StatesAround(grid, {4.5, -1}, 0.7), ElementsAre(GridState::kFree));
}

TEST(GridForPlanners, HasADropOccupiedWithoutAHeight) {
  ZonedRobot robot({.ground = {.patches = {{.length_m = 12, .width_m = 60, .height_m = 1.2}}},
                    .vehicle = {.motion = {.vx_mps = 1.5}}},
                   Rectangle(1, 2, 0.5));
  robot.StatesFor(2500ms);
  const PlannerGrid grid = robot.Grid();
  EXPECT_THAT(StatesAround(grid, {6, 0}), testing::Contains(GridState::kOccupied));
  EXPECT_EQ(TopAroundCm(grid, {6, 0}), 0);
}

TEST(GridForPlanners, HasNothingFreeWhereSomebodyWhoFellMayReachUnderTheBeams) {
  ZonedRobot robot({.objects = {{.shape = Shape::kPerson,
                                 .motion = {.x_m = 2.7},
                                 .posture_changes = {{1, Posture::kLying, 0.7}}}}},
                   Rectangle(1, 2, 0.5));
  robot.StatesFor(900ms);
  EXPECT_THAT(StatesAround(robot.Grid(), {2.1, 0}, 0.1), ElementsAre(GridState::kFree));
  robot.StatesFor(2s);
  EXPECT_THAT(StatesAround(robot.Grid(), {2.1, 0}, 0.1), testing::Not(testing::Contains(GridState::kFree)));
}

TEST(GridForPlanners, HasNothingFreeWhileTheLidarIsSilent) {
  ZonedRobot robot({.objects = {Wall({5, -2}, {5, 2})}}, Rectangle(1, 2, 0.5));
  robot.StatesFor(500ms);
  robot.UnplugLidar();
  robot.StatesFor(300ms);
  const PlannerGrid grid = robot.Grid();
  EXPECT_EQ(std::ranges::count(grid.states, GridState::kFree), 0);
  EXPECT_THAT(StatesAround(grid, {4.9, 0}), testing::Contains(GridState::kOccupied));
}

}  // namespace
}  // namespace lookout
