#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "io/recordings/capture/play.hpp"
#include "io/recordings/capture/recording.hpp"
#include "sensors/lidars/makers.hpp"
#include "support/real_data.hpp"
#include "support/simulated_robot.hpp"

namespace lookout {
namespace {

class TrackedCapture : public RealDataTest, private PerceptionObserver {
 protected:
  void Replay(const std::string& input) {
    snapshots_.clear();
    Perception perception(FixedSensor(), MakeLidarDecoder, *this);
    Play(*OpenRecording(Data(input)), perception);
  }

  [[nodiscard]] const Snapshot& After(double seconds) const {
    return *std::ranges::find_if(snapshots_, [&](const Snapshot& snapshot) {
      return Seconds(snapshot.time - snapshots_.front().time) >= seconds;
    });
  }

  void ExpectNoMover(double from_s, double to_s) const {
    for (const Snapshot& snapshot : snapshots_) {
      const double seconds = Seconds(snapshot.time - snapshots_.front().time);
      if (seconds < from_s || seconds > to_s) continue;
      for (const TrackReport& track : snapshot.tracks) {
        ASSERT_FALSE(track.moving) << track.box.centre_m.transpose();
      }
    }
  }

  std::vector<Snapshot> snapshots_;

 private:
  void OnSnapshot(const Snapshot& snapshot) override { snapshots_.push_back(snapshot); }
};

// The velocity of the largest track near a place.
Eigen::Vector2f VelocityNear(const Snapshot& snapshot, const Eigen::Vector2f& place_m, float within_m) {
  const TrackReport& largest = *std::ranges::max_element(snapshot.tracks, {}, [&](const TrackReport& track) {
    return (track.box.centre_m - place_m).norm() < within_m ? track.point_count : 0;
  });
  EXPECT_LT((largest.box.centre_m - place_m).norm(), within_m) << place_m.transpose();
  return largest.velocity_mps;
}

TEST_F(TrackedCapture, TheWalkerAndTheCarAtTheCrossroadsMoveWithinFourTurns) {
  Replay("velodyne/hdl32e_pole_crossroads.pcap");
  EXPECT_LT((VelocityNear(snapshots_.back(), {8.6F, 10.9F}, 0.5F) - Eigen::Vector2f(0, -1.5F)).norm(), 0.5);

  const Eigen::Vector2f car_mps = VelocityNear(snapshots_.back(), {7.5F, -15}, 1);
  EXPECT_LT(car_mps.x(), -1);
  EXPECT_GT(car_mps.y(), 1);
  EXPECT_NEAR(car_mps.norm(), 3.5, 0.8);
}

TEST_F(TrackedCapture, FourVehiclesMoveAlongTheStreet) {
  Replay("velodyne/hdl32e_street_traffic_gps.pcap");
  struct Vehicle {
    float x_m;
    float speed_mps;
  };
  for (const auto [x_m, speed_mps] : {Vehicle{-1.2F, 1.6F}, {9, 1.5F}, {18.5F, 3}, {-21, 7}}) {
    const Eigen::Vector2f velocity_mps = VelocityNear(After(0.7), {x_m, 3.7F}, 1.5F);
    EXPECT_LT((velocity_mps - Eigen::Vector2f(speed_mps, 0)).norm(), 0.3 + 0.2 * speed_mps)
        << "at " << x_m << ": " << velocity_mps.transpose();
  }
}

TEST_F(TrackedCapture, TheCarThatIsCutInPiecesBesideTheSensorMoves) {
  Replay("velodyne/vls128_junction.pcap");
  EXPECT_LT(VelocityNear(snapshots_.back(), {-3, 0}, 1.5F).y(), -1);
}

TEST_F(TrackedCapture, NothingMovesInTheOffice) {
  Replay("velodyne/vlp16_office.pcap");
  ExpectNoMover(0.5, 2);  // Until then, something of a person's size is going out of sight.
}

TEST_F(TrackedCapture, NothingMovesInTheRoom) {
  Replay("velodyne/vlp16_room_dual.pcap");
  ExpectNoMover(0, 1);
}

TEST_F(TrackedCapture, NothingMovesAmongTheShelves) {
  Replay("velodyne/vlp32c_halffov.pcap");
  ExpectNoMover(0, 1);
}

TEST_F(TrackedCapture, NothingMovesInTheCorridorUntilTheSensorDoes) {
  Replay("velodyne/vlp16_corridor_oldbyte.pcap");
  ExpectNoMover(0, 1.5);
}

TEST_F(TrackedCapture, TheTwoWalkersInTheHallKeepTheirIds) {
  Replay("labelled/xt32_walkers/velodyne");
  std::set<std::uint64_t> ids;
  for (const Snapshot& snapshot : snapshots_) {
    for (const TrackReport& track : snapshot.tracks) {
      if (track.moving && track.top_m - track.bottom_m > 1) ids.insert(track.id);
    }
  }
  EXPECT_EQ(ids.size(), 2U);
}

}  // namespace
}  // namespace lookout
