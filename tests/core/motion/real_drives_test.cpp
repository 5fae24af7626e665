#include <gtest/gtest.h>

#include "io/recordings/capture/play.hpp"
#include "sensors/lidars/makers.hpp"
#include "support/real_data.hpp"

namespace lookout {
namespace {

class RealDrives : public RealDataTest, private PerceptionObserver {
 protected:
  const Snapshot& LastOf(const std::filesystem::path& input) {
    Perception perception({}, MakeLidarDecoder, *this);
    Play(*OpenRecording(Data(input)), perception, {});
    return last_;
  }

 private:
  void OnSnapshot(const Snapshot& snapshot) override { last_ = snapshot; }

  Snapshot last_;
};

TEST_F(RealDrives, SpeedsMatchTheirGps) {
  EXPECT_NEAR(LastOf("velodyne/hdl32e_driving_gps.pcap").ego.velocity_mps.norm(), 15, 1.5);
  const EgoState turning = LastOf("velodyne/vlp16_driving_gps.pcap").ego;
  EXPECT_NEAR(turning.velocity_mps.norm(), 5, 0.5);
  // The turn eases off, so the capture's 13 degrees a second hold for its 0.39 s as a whole.
  EXPECT_NEAR(Degrees(turning.pose.heading_rad) / 0.39, 13, 1.3);
  EXPECT_NEAR(Degrees(turning.yaw_rate_radps), 13, 4);
}

TEST_F(RealDrives, SmallShiftsAreFoundAmongMovingThings) {
  EXPECT_NEAR(LastOf("velodyne/hdl32e_street_traffic_gps.pcap").ego.pose.position_m.x(), 0.45, 0.1);
  EXPECT_NEAR(LastOf("velodyne/vlp16_corridor_oldbyte.pcap").ego.pose.position_m.x(), 0.12, 0.04);
  EXPECT_LT(LastOf("velodyne/vlp16_office.pcap").ego.pose.position_m.norm(), 0.02);
}

TEST_F(RealDrives, KittiDriveEndsNoFartherOffThanWithKissIcp) {
  const Snapshot& last =
      LastOf("labelled/kitti_raw/2011_09_26/2011_09_26_drive_0005_sync/velodyne_points/data");
  EXPECT_LT((last.ego.pose.position_m - Eigen::Vector2d(63.89, 9.43)).norm(), 0.16);
  EXPECT_EQ(last.motion.reset_count, 0);
}

}  // namespace
}  // namespace lookout
