#include <gmock/gmock.h>

#include "apps/daemon/clock.hpp"
#include "apps/daemon/live_sensor.hpp"
#include "apps/daemon/recorder.hpp"
#include "apps/daemon/running_daemon.hpp"
#include "io/recordings/capture/recording.hpp"
#include "sensors/camera/video/image_codec.hpp"
#include "support/test_pictures.hpp"

namespace lookout {
namespace {

TEST(DaemonCamera, AMissingOneIsNamedAndTrackingGoesOn) {
  const ScratchFolder folder;
  RunningDaemon daemon({"cameras.0.device=" + (folder.path() / "front").string(),
                        "cameras.0.calibration=" + folder.Write("lens.yaml", CameraInfo(64, 48)).string()});
  const LiveSensor sensor(daemon.lidar_address);
  daemon.Await([](const v1::Snapshot& snapshot) {
    return snapshot.health().status() == v1::STATUS_DEGRADED && SeesTheBox(snapshot) &&
           snapshot.health().cameras(0).state() == v1::CAMERA_STATE_MISSING;
  });
  EXPECT_THAT(daemon.program.LoggedAfter("front is missing"), testing::HasSubstr("check its cable"));
}

TEST(DaemonCamera, ARecordingGivesBackItsReportsAndFrames) {
  const ScratchFolder folder;
  Config config;
  config.recording.path = folder.path();
  config.cameras.resize(2);
  const Instant captured = Now();
  const CameraReport report{
      1, CameraState::kOk, captured, captured + std::chrono::milliseconds(40), {0b111, 0b10}};
  const std::vector<std::uint8_t> jpeg = Compress(GreyFrame(Ramp(64, 48)));
  Recorder recorder(config, 1);
  recorder.Add(report);
  recorder.AddFrame(1, jpeg, captured);
  recorder.Finish();

  const auto recording = OpenRecording(folder.path(), config);
  std::optional<CameraReport> played;
  VideoFrame frame;
  while (const auto input = recording->Next()) {
    if (std::holds_alternative<CameraReport>(*input)) played = std::get<CameraReport>(*input);
    if (std::holds_alternative<CameraFrame>(*input)) frame = *std::get<CameraFrame>(*input).picture;
  }
  EXPECT_EQ(played.value().camera, 1);
  EXPECT_EQ(played->view, report.view);
  EXPECT_EQ(played->arrival - played->captured, report.arrival - captured);
  EXPECT_EQ(frame.captured, played->captured);
  EXPECT_EQ(frame.bytes, jpeg);
}

}  // namespace
}  // namespace lookout
