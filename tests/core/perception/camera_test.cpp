#include <gmock/gmock.h>

#include "support/simulated_robot.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

class RobotWithCamera : public testing::Test {
 protected:
  static Scene Walker() { return {.objects = {{.shape = Shape::kPerson, .motion = {.x_m = 3, .y_m = 1}}}}; }

  static PerceptionOptions OneCamera() {
    PerceptionOptions options = FixedSensor();
    options.camera_count = 1;
    return options;
  }

  void Report(CameraState state, SmokeView view = {}, Duration delay = {}) {
    robot.Send(CameraReport{0, state, robot.now() - delay, robot.now(), view});
  }

  [[nodiscard]] const CameraHealth& camera() const { return robot.latest().health.cameras.at(0); }

  SimulatedRobot robot{Walker(), OneCamera()};
};

TEST_F(RobotWithCamera, AFaultDegradesHealthAndLeavesTheTracksAsTheyWere) {
  SimulatedRobot without(Walker());
  without.RunFor(1s);
  Report(CameraState::kMissing);
  robot.RunFor(1s);
  EXPECT_EQ(robot.latest().health.status, Status::kDegraded);
  EXPECT_TRUE(robot.latest().health.reasons.Has(Reason::kCameraFault));
  EXPECT_EQ(camera().state, CameraState::kMissing);
  EXPECT_EQ(TrackNear(robot.latest(), {3, 1}).value().box.centre_m,
            TrackNear(without.latest(), {3, 1}).value().box.centre_m);

  Report(CameraState::kOk);
  robot.RunFor(50ms);
  EXPECT_EQ(robot.latest().health.status, Status::kOk);
}

TEST_F(RobotWithCamera, AViewLastsFromItsCaptureAndALateOneIsNeverUsed) {
  const SmokeView smoke{.judged = 0b111, .veiled = 0b10};
  robot.RunFor(500ms);
  Report(CameraState::kOk, smoke, 150ms);
  robot.RunFor(100ms);
  EXPECT_EQ(camera().view, smoke);
  robot.RunFor(100ms);
  EXPECT_EQ(camera().view, SmokeView{});

  Report(CameraState::kOk, smoke, 210ms);
  robot.RunFor(40ms);
  EXPECT_EQ(camera().view, SmokeView{});
  EXPECT_EQ(camera().frames, (FrameCounts{.used = 1, .late = 1}));
}

TEST_F(RobotWithCamera, ACameraThreadThatHangsShowsAsFrozen) {
  robot.UnplugLidar();
  Report(CameraState::kStarting);
  robot.RunFor(4s);
  EXPECT_FALSE(robot.latest().health.reasons.Has(Reason::kCameraFault));
  robot.RunFor(2s);
  EXPECT_EQ(camera().state, CameraState::kFrozen);
  Report(CameraState::kOk);
  robot.RunFor(1100ms);
  EXPECT_EQ(camera().state, CameraState::kFrozen);
}

}  // namespace
}  // namespace lookout
