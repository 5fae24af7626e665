#include "io/recordings/capture/recording_fixture.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre, testing::HasSubstr, testing::IsEmpty;

class CloudFolderTest : public RecordingTest {
 protected:
  CloudFolderTest() { config.perception.motion_source = MotionSource::kExternal; }

  void Put(const std::filesystem::path& name, std::string_view content = "") const {
    std::filesystem::create_directories(At(name).parent_path());
    folder.Write(name, content);
  }
  [[nodiscard]] std::filesystem::path At(const std::filesystem::path& name) const {
    return folder.path() / name;
  }

  // At the equator, where 0.00001 degrees are 1.113 m.
  static std::string Oxts(const std::string& latitude_deg, const std::string& yaw_rad) {
    std::string line = latitude_deg + " 0 0 0 0 " + yaw_rad;
    for (int i = 6; i < 30; ++i) line += " 0";
    return line + "\n";
  }

  void ExpectLastPose(const std::filesystem::path& name, double x_m, double y_m, double heading_rad) const {
    const Contents contents = Read(At(name));
    ASSERT_EQ(contents.odometry.size(), contents.times.size());
    const OdometrySample& last = contents.odometry.back();
    EXPECT_EQ(last.time, contents.times.back());
    EXPECT_NEAR(last.pose.position_m.x(), x_m, 1e-3);
    EXPECT_NEAR(last.pose.position_m.y(), y_m, 1e-3);
    EXPECT_NEAR(last.pose.heading_rad, heading_rad, 1e-3);
  }

  const std::string origin = "1 0 0 0 0 1 0 0 0 0 1 0\n";
};

TEST_F(CloudFolderTest, ARawDriveHasItsTimesAndItsPosesAtThoseTimes) {
  Put("drive/velodyne_points/data/0.bin");
  Put("drive/velodyne_points/data/2.bin");
  Put("drive/velodyne_points/timestamps.txt",
      "2011-09-26 13:04:59.875\r\n\r\n2011-09-26 13:05:00.125000001\r\n");
  Put("drive/oxts/timestamps.txt", "2011-09-26 13:04:59.875\n2011-09-26 13:05:00.375\n");
  Put("drive/oxts/data/0.txt", Oxts("0", "1.570796"));
  Put("drive/oxts/data/1.txt", Oxts("0.00002", "1.570796"));
  EXPECT_THAT(Refusal(At("drive")), HasSubstr("calib_imu_to_velo.txt: No such file"));
  Put("calib_imu_to_velo.txt", "calib_time: 25-May-2012\nR: 1 0 0 0 1 0 0 0 1\nT: -1 0 0\n");
  for (const char* name : {"drive", "drive/velodyne_points/", "drive/velodyne_points/data/."}) {
    EXPECT_THAT(Read(At(name)).times, ElementsAre(Instant(1317042299875ms), Instant(1317042300125ms + 1ns)));
    ExpectLastPose(name, 1.113, 0, 0);
  }
  EXPECT_NEAR(Read(At("drive")).odometry.at(0).twist.value().x(), 4.453, 1e-3);
}

TEST_F(CloudFolderTest, InATrackingSequenceTheLidarSwingsRoundTheInertialUnit) {
  Put("velodyne/0007/0.bin");
  Put("velodyne/0007/1.bin");
  Put("oxts/0007.txt", Oxts("0", "0") + Oxts("0", "1.570796"));
  Put("calib/0007.txt", "Tr_imu_velo 1 0 0 -1 0 1 0 0 0 0 1 0\n");
  ExpectLastPose("velodyne/0007", -1, 1, 1.571);
  EXPECT_THAT(Refusal(folder.path()), HasSubstr("name one drive or sequence"));
}

TEST_F(CloudFolderTest, PosesOfACameraOrAMountedLidarBecomeTheVehicles) {
  Put("00/velodyne/46.bin");
  Put("00/velodyne/47.bin");
  EXPECT_THAT(Read(At("00")).warnings, ElementsAre(HasSubstr("no poses")));
  Put("00/poses.txt", origin + "1 0 0 0 0 1 0 0 0 0 1 2\n");
  Put("00/calib.txt", "Tr: 0 -1 0 0 0 0 -1 0 1 0 0 0\n");
  ExpectLastPose("00", 2, 0, 0);
  config.perception.lidars[0].segmenter.mount.yaw_rad = Radians(90.0F);
  ExpectLastPose("00/velodyne", 0, 2, 0);
  Put("00/poses.txt", origin + "1 0 0 1e308 0 1 0 0 0 0 1 2\n");
  EXPECT_THAT(Refusal(At("00")), HasSubstr("poses.txt:2: a value is not finite, or is beyond"));
}

TEST_F(CloudFolderTest, PosesAreNotReadUnlessAskedFor) {
  Put("0.bin");
  Put("poses.txt", "1 2 3\n");
  EXPECT_THAT(Refusal(folder.path()), HasSubstr("poses.txt:1: expected 12 values"));
  config.perception.motion_source = MotionSource::kLidar;
  EXPECT_THAT(Read(folder.path()).odometry, IsEmpty());
}

TEST_F(CloudFolderTest, SomeOfASequencesCloudsFindTheirTimesByNumber) {
  Put("velodyne/000001.bin");
  Put("velodyne/000003.bin");
  Put("times.txt", "0\n1.0e-01\n0.25\n0.5\n");
  EXPECT_THAT(Read(folder.path()).times, ElementsAre(Instant(100ms), Instant(500ms)));
  for (const auto& [text, cause] : {std::pair{"0\n1\n2\n", "none for 000003.bin"},
                                    {"2\n2\n", "times.txt:2: not later"},
                                    {"1557539961099\n", "must be in seconds"},
                                    {"nan\n", "must be in seconds"}}) {
    Put("times.txt", text);
    EXPECT_THAT(Refusal(folder.path()), HasSubstr(cause));
  }
}

TEST_F(CloudFolderTest, AFolderForEachLidarFeedsItsSlotInOrderOfTime) {
  for (const char* name : {"lidar0/0.bin", "lidar0/1.bin", "lidar2/0.bin"})
    Put(std::filesystem::path("rig") / name);
  Put("rig/lidar2/times.txt", "0.05\n");
  EXPECT_THAT(Refusal(At("rig")), HasSubstr("lidars.2, which the configuration lacks"));
  config.perception.lidars.resize(3);
  const Contents contents = Read(At("rig"));
  EXPECT_THAT(contents.lidars, ElementsAre(0, 2, 0));
  EXPECT_THAT(contents.times, ElementsAre(Instant(0ms), Instant(50ms), Instant(100ms)));
}

}  // namespace
}  // namespace lookout
