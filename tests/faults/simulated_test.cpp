#include <array>
#include <random>

#include "faults/fault_case.hpp"
#include "faults/rig/simulated_rig.hpp"

namespace lookout {
namespace {

// On a simulated clock, faults can meet the turn and each other at many more phases than live.
TEST(SimulatedFaults, AtRandomNeverGiveAFalseOkAndAlwaysEnd) {
  SimulatedRig rig(TheYard());
  std::mt19937 dice(GTEST_FLAG_GET(random_seed));  // 0, unless --gtest_random_seed gives another.
  for (int spell = 0; spell < 40; ++spell) {
    if (dice() % 4 == 0) rig.sensor.Reboot();
    const std::uint32_t percent = std::array{1, 10, 50, 90, 98, 100}[dice() % 6];
    for (auto left = dice() % (2 << dice() % 10); left > 0; --left) rig.Step(dice() % 100 < percent);
    for (auto left = dice() % 900; left > 0; --left) rig.Step();
  }
  for (int i = 0; i < 15 * Reel::kPacketsPerTurn; ++i) rig.Step();
  EXPECT_EQ(rig.latest().health().status(), v1::STATUS_OK);
  EXPECT_EQ(LidarOf(rig.latest()).packets_wrong_model(), 0);
}

TEST(SimulatedFaults, ACroppedViewThatLosesAnEdgeStillClosesEachTurnWithItsPoints) {
  SimulatedRig rig(TheYard());
  const Eigen::Vector2f at_the_edge_m(2, 3.46F);  // At an azimuth of 300 degrees.
  const auto is_seen_there = [&](const v1::Track& track) {
    return std::hypot(track.position().x() - at_the_edge_m.x(), track.position().y() - at_the_edge_m.y()) <
               0.5 &&
           track.unseen_ms() < 120;
  };
  int sightings = 0;
  rig.on_snapshot = [&](const v1::Snapshot& snapshot) {
    if (snapshot.scan_index() < 3) return;
    EXPECT_EQ(snapshot.health().status(), v1::STATUS_DEGRADED);
    EXPECT_TRUE(HasReason(snapshot, v1::REASON_DIRECTIONS_MISSING));
    EXPECT_FALSE(snapshot.health().observed(52 / 5));
    sightings += static_cast<int>(std::ranges::any_of(snapshot.tracks(), is_seen_there));
  };
  for (int packet = 0; packet < 45 * Reel::kPacketsPerTurn; ++packet) {
    const int azimuth_deg = 360 * (packet % Reel::kPacketsPerTurn) / Reel::kPacketsPerTurn;
    rig.Step(azimuth_deg < 35 || azimuth_deg > 300);
  }
  EXPECT_EQ(rig.latest().scan_index(), 44);
  EXPECT_GE(sightings, 25);  // They stand there for 30 snapshots.
}

}  // namespace
}  // namespace lookout
