#include "apps/tool/tool_fixture.hpp"

namespace lookout {
namespace {

class EvalCommand : public ToolFixture {
 protected:
  // A parked car, seen from a vehicle that stands.
  void WriteTrackingSet(int detected_frames) const {
    std::string oxts;
    std::string labels;
    std::string detections;
    for (int frame = 0; frame < 10; ++frame) {
      oxts += "49 8 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0\n";
      labels += std::to_string(frame) + " 1 Car 0 0 0 600 180 800 280 1.5 1.8 4 2 1.7 12 0.5\n";
    }
    for (int frame = 0; frame < detected_frames; ++frame) {
      detections += std::to_string(frame) + ",2,600,180,800,280,9,1.5,1.8,4,2,1.7,12,0.5,0\r\n";
    }
    for (const auto& [part, text] :
         {std::pair{"oxts", oxts},
          {"label_02", labels},
          {"found", detections},
          {"calib",
           "P2: 700 0 600 0 0 700 180 0 0 0 1 0\nR_rect 1 0 0 0 1 0 0 0 1\n"
           "Tr_velo_cam 0 -1 0 0 0 0 -1 0 1 0 0 -0.3\nTr_imu_velo 1 0 0 0 0 1 0 0 0 0 1 0\n"}}) {
      std::filesystem::create_directory(folder.path() / part);
      folder.Write(std::filesystem::path(part) / "0000.txt", text);
    }
  }
};

TEST_F(EvalCommand, FollowsADetectorsBoxesAndNamesOneWithoutAPose) {
  WriteTrackingSet(10);
  EXPECT_THAT(Lookout("eval detections . found --json").out,
              testing::StartsWith(R"({"detections":{"car":{"boxes":10,"missed":0,"false":0,"switches":0,)"));
  WriteTrackingSet(11);
  const Outcome outcome = Lookout("eval detections . found");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, testing::HasSubstr("found/0000.txt:11: frame 10 has no line in oxts"));
}

TEST_F(EvalCommand, ScoresNothingIfAScanIsEmpty) {
  std::filesystem::create_directory(folder.path() / "velodyne");
  folder.Write("velodyne/000000.bin", "");
  folder.Write("boxes.csv",
               "frame,track,source_class,class,x,y,z,l,w,h,yaw,points\n0,0,Car,car,8,0,-1,4,2,1.5,0,50\n");
  const Outcome outcome = Lookout("eval objects .");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, testing::HasSubstr("empty"));
}

TEST_F(EvalCommand, WritesAReportOfACrowdButOverNoOtherKindOfFile) {
  const Outcome outcome = Lookout("eval tracking --crowd 3 --seconds 1 --html report.html");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, testing::HasSubstr("(simulated)"));
  EXPECT_THAT(Slurp("report.html"), testing::HasSubstr("<svg"));

  folder.Write("scene.yaml", "objects: []\n");
  EXPECT_EQ(Lookout("eval ground scene.yaml --html scene.yaml").status, 2);
  EXPECT_EQ(Slurp("scene.yaml"), "objects: []\n");
  EXPECT_EQ(Lookout("eval objects missing --html report.html").status, 2);
  EXPECT_THAT(Slurp("report.html"), testing::HasSubstr("<svg"));
}

using ProvingGround = ToolFixture;

TEST_F(ProvingGround, GivesItsHeadlinesAndARecordingThatReplays) {
  const Outcome scored = Lookout("eval zones --seeds 4 --sensor vlp-16 --seconds 3 --json --record run.mcap");
  ASSERT_EQ(scored.status, 0) << scored.err;
  for (const char* key :
       {"encounters", "false_clears", "hours", "false_stops", "forced_stops", "stuck", "contacts", "voxels"})
    EXPECT_THAT(scored.out, testing::HasSubstr(std::string("\"") + key + "\":"));
  EXPECT_THAT(Lookout("replay run.mcap --json").out, testing::HasSubstr("\"name\":\"stop\""));
  EXPECT_EQ(Lookout("eval zones --seeds 4,5 --record run.mcap").status, 2);
}

TEST_F(ProvingGround, SimWritesSeveralLidarsAndTheWheelsToARecording) {
  folder.Write("scene.yaml",
               "more_sensors: [{model: hdl-32e}]\nvehicle: {vx_mps: 2, wheels: {speed_error: 0}, imu: {}}\n");
  ASSERT_EQ(Lookout("sim scene.yaml --seconds 1 --output run.mcap --poses poses.csv").status, 0);
  EXPECT_THAT(Slurp("poses.csv"), testing::HasSubstr("\n5,0.500000,1.0000,0.0000,0.0000,"));
  EXPECT_THAT(Lookout("replay run.mcap").out,
              testing::AllOf(testing::HasSubstr("vlp-16"), testing::HasSubstr("hdl-32e")));
  EXPECT_THAT(Lookout("replay run.mcap --json --set motion.source=external").out,
              testing::HasSubstr("MOTION_SOURCE_EXTERNAL"));
}

}  // namespace
}  // namespace lookout
