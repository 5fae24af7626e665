#include "sensors/camera/video/camera_feed.hpp"

#include <gmock/gmock.h>

#include "core/perception/camera_monitor.hpp"
#include "support/mock_camera.hpp"
#include "support/scratch_folder.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

class CameraFeedTest : public testing::Test {
 protected:
  CameraHealth RunFor(Duration duration) {
    for (const Instant end = camera.now + duration; camera.now < end;) {
      if (const auto report = feed.Poll()) monitor.Add(last = *report);
    }
    Health health;
    monitor.Assess(camera.now, health);
    return health.cameras.at(0);
  }

  MockCamera camera;
  CameraFeed feed{0, {.intrinsics = Intrinsics::Ideal(64, 48, 1)}, camera};
  CameraMonitor monitor;
  CameraReport last;
};

TEST_F(CameraFeedTest, JudgesTenFramesASecond) {
  const CameraHealth health = RunFor(3s);
  EXPECT_EQ(health.state, CameraState::kOk);
  EXPECT_NEAR(health.frames.used, 30, 1);
  EXPECT_EQ(camera.openings, 1);
}

TEST_F(CameraFeedTest, AFrameHasTheDriversTimeAndIsSkippedIfThatIsTooLongAgo) {
  camera.delay = 150ms;
  EXPECT_EQ(RunFor(1s).state, CameraState::kOk);
  EXPECT_EQ(last.arrival - last.captured, 150ms);

  camera.delay = 400ms;
  const std::uint64_t used = RunFor(100ms).frames.used;
  const CameraHealth health = RunFor(2s);
  EXPECT_EQ(health.state, CameraState::kLate);
  EXPECT_EQ(health.frames.used, used);
  EXPECT_GT(health.frames.late, 15);
}

TEST_F(CameraFeedTest, AStampFromAnotherClockGivesWayToTheArrival) {
  camera.delay = -1000h;
  EXPECT_EQ(RunFor(2s).state, CameraState::kOk);
  EXPECT_EQ(last.captured, last.arrival);
  camera.delay = 50s;
  camera.buffer_flags = V4L2_BUF_FLAG_TIMESTAMP_UNKNOWN;
  EXPECT_EQ(RunFor(2s).state, CameraState::kOk);
}

TEST_F(CameraFeedTest, AfterAStallTheNewestFrameIsTaken) {
  RunFor(1s);
  camera.now += 4 * MockCamera::kPeriod;
  EXPECT_EQ(feed.Poll().value().captured, camera.now);
}

TEST_F(CameraFeedTest, AnUnpluggedCameraIsLetGoOfAndComesBackUnaided) {
  RunFor(1s);
  camera.error = ENODEV;
  EXPECT_EQ(RunFor(50ms).state, CameraState::kMissing);
  EXPECT_EQ(camera.open_handles, 0);
  EXPECT_EQ(RunFor(5s).state, CameraState::kMissing);
  EXPECT_LT(camera.openings, 10);
  camera.error = 0;
  EXPECT_EQ(RunFor(CameraFeed::kLongestPause + 100ms).state, CameraState::kOk);
}

TEST_F(CameraFeedTest, NamesWhatKeepsItFromACamera) {
  camera.error = EACCES;
  EXPECT_EQ(RunFor(3s).state, CameraState::kDenied);
  camera.error = EBUSY;
  EXPECT_EQ(RunFor(3s).state, CameraState::kBusy);
  camera.error = 0;
  camera.modes = {{.fourcc = V4L2_PIX_FMT_H264}};
  EXPECT_EQ(RunFor(3s).state, CameraState::kUnsupportedFormat);
  camera.modes = {{.width_px = 80}};
  EXPECT_EQ(RunFor(3s).state, CameraState::kWrongSize);
  camera.modes = {{}};
  camera.capabilities = V4L2_CAP_META_CAPTURE | V4L2_CAP_STREAMING;
  EXPECT_EQ(RunFor(3s).state, CameraState::kUnsupportedFormat);
}

TEST_F(CameraFeedTest, ASilentOrRepeatingCameraIsFrozenAndIsStartedAnew) {
  for (bool* fault : {&camera.is_silent, &camera.is_repeating}) {
    EXPECT_EQ(RunFor(3s).state, CameraState::kOk);
    const int openings = camera.openings;
    *fault = true;
    EXPECT_EQ(RunFor(1400ms).state, CameraState::kFrozen);
    for (int i = 0; i < 80; ++i) ASSERT_EQ(RunFor(100ms).state, CameraState::kFrozen);
    EXPECT_GT(camera.openings, openings);
    *fault = false;
  }
  EXPECT_EQ(RunFor(3s).state, CameraState::kOk);
}

TEST_F(CameraFeedTest, PrefersMjpegToAFormatThatCrawlsAndTakesThatIfThereIsNoOther) {
  camera.modes = {{.fourcc = V4L2_PIX_FMT_YUYV, .rate_hz = 5}, {.fourcc = V4L2_PIX_FMT_MJPEG}};
  EXPECT_EQ(RunFor(1s).state, CameraState::kOk);
  EXPECT_EQ(feed.frame().format, PixelFormat::kJpeg);

  camera.modes = {{.fourcc = V4L2_PIX_FMT_MJPEG, .width_px = 80}, {.rate_hz = 5}};
  EXPECT_EQ(NegotiateFormat(*camera.Open(""), Intrinsics::Ideal(64, 48, 1)).frame.format, PixelFormat::kGrey);
}

TEST_F(CameraFeedTest, CorruptFramesAreCountedAndAreAFaultIfTheyLast) {
  camera.modes = {{.fourcc = V4L2_PIX_FMT_MJPEG}};
  RunFor(1s);
  camera.buffer_flags |= V4L2_BUF_FLAG_ERROR;
  const CameraHealth briefly = RunFor(300ms);
  EXPECT_EQ(briefly.state, CameraState::kOk);
  EXPECT_NEAR(briefly.frames.corrupt, 3, 1);

  camera.buffer_flags ^= V4L2_BUF_FLAG_ERROR;
  camera.cuts_frames = true;
  for (int i = 0; i < 10; ++i) ASSERT_EQ(RunFor(1s).state, CameraState::kCorruptFrames);
}

TEST(VideoSystem, OpensNothingButAVideoDevice) {
  const ScratchFolder folder;
  const auto state_of = [](const std::filesystem::path& device) {
    VideoSystem system;
    CameraFeed feed(0, {.device = device}, system);
    feed.Poll();
    return feed.Poll().value().state;
  };
  EXPECT_EQ(state_of(folder.path() / "absent"), CameraState::kMissing);
  EXPECT_EQ(state_of(folder.Write("file", "text")), CameraState::kUnsupportedFormat);
}

}  // namespace
}  // namespace lookout
