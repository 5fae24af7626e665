// Against the kernel's own test driver, in the guest that scripts/test-camera starts.

#include <gmock/gmock.h>
#include <linux/videodev2.h>

#include <cerrno>
#include <cstdlib>

#include "sensors/camera/video/camera_feed.hpp"
#include "sensors/camera/video/image_codec.hpp"
#include "support/eventually.hpp"
#include "support/scratch_folder.hpp"

namespace lookout {
namespace {

constexpr const char* kSinglePlanar = "/dev/video0";
constexpr const char* kMultiPlanar = "/dev/video1";
constexpr std::uint32_t kVividDisconnect = 0xF0F041;
constexpr std::uint32_t kVividFatalError = 0xF0F046;

// The driver offers every format; this hides all but one.
class OneFormat final : public VideoSystem {
 public:
  explicit OneFormat(std::uint32_t fourcc) : fourcc_(fourcc) {}

  std::unique_ptr<VideoDevice> Open(const std::filesystem::path& path) override {
    return std::make_unique<Filter>(VideoSystem::Open(path), fourcc_);
  }

 private:
  struct Filter final : VideoDevice {
    Filter(std::unique_ptr<VideoDevice> real, std::uint32_t only) : device(std::move(real)), fourcc(only) {}
    int Control(unsigned long request, void* argument) override {
      const bool is_hidden =
          request == VIDIOC_S_FMT && static_cast<v4l2_format*>(argument)->fmt.pix.pixelformat != fourcc;
      return is_hidden ? EINVAL : device->Control(request, argument);
    }
    std::span<const std::uint8_t> Map(std::uint32_t offset, std::size_t size) override {
      return device->Map(offset, size);
    }
    bool Wait(Duration patience) override { return device->Wait(patience); }

    std::unique_ptr<VideoDevice> device;
    std::uint32_t fourcc;
  };

  std::uint32_t fourcc_;
};

class Vivid : public testing::Test {
 protected:
  void SetUp() override {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): there is one thread.
    if (std::getenv("LOOKOUT_VIVID") == nullptr) GTEST_SKIP() << "scripts/test-camera runs this";
  }

  static CameraOptions At(const std::filesystem::path& device, int width_px = 320) {
    return {.device = device, .intrinsics = Intrinsics::Ideal(width_px, 180, 1)};
  }

  static bool Reaches(CameraFeed& feed, CameraState state) {
    return Eventually(
        [&] { return feed.Poll().value_or(CameraReport{.state = CameraState::kStarting}).state == state; });
  }

  void Press(std::uint32_t button) {
    v4l2_control control{button, 1};
    Demand(*system.Open(kSinglePlanar), VIDIOC_S_CTRL, &control);
  }

  VideoSystem system;
};

TEST_F(Vivid, EachFormatShowsTheColourBarsWithATimeJustPast) {
  for (const auto& [device, fourcc] : {std::pair(kSinglePlanar, V4L2_PIX_FMT_YUYV),
                                       {kSinglePlanar, V4L2_PIX_FMT_UYVY},
                                       {kSinglePlanar, V4L2_PIX_FMT_NV12},
                                       {kSinglePlanar, V4L2_PIX_FMT_GREY},
                                       {kMultiPlanar, V4L2_PIX_FMT_YUYV},
                                       {kMultiPlanar, V4L2_PIX_FMT_NV12M}}) {
    SCOPED_TRACE(testing::Message() << device << " " << std::hex << fourcc);
    OneFormat one_format(fourcc);
    CameraFeed feed(0, At(device), one_format);
    const Instant start = system.Now();
    ASSERT_TRUE(Reaches(feed, CameraState::kOk));
    ASSERT_TRUE(Reaches(feed, CameraState::kOk));
    EXPECT_THAT(feed.frame().captured, testing::AllOf(testing::Gt(start), testing::Lt(system.Now())));

    for (const VideoFrame& frame : {feed.frame(), CompressedFrame(Compress(feed.frame())).value()}) {
      GreyImage image;
      ASSERT_TRUE(DecodeGrey(frame, image));
      const auto bar = [&](int index) { return int{image.pixels.at(175 * 320 + 40 * index + 20)}; };
      for (int index = 1; index < 8; ++index) EXPECT_LT(bar(index), bar(index - 1));
      EXPECT_NEAR(bar(0), 191, 12);  // 75 % white.
    }
  }
}

TEST_F(Vivid, ComesBackFromUnpluggingUnderAnotherNumberBehindTheSameLink) {
  const ScratchFolder folder;
  const std::filesystem::path link = folder.path() / "by-id";
  std::filesystem::create_symlink(kSinglePlanar, link);
  CameraFeed feed(0, At(link), system);
  ASSERT_TRUE(Reaches(feed, CameraState::kOk));
  Press(kVividDisconnect);
  std::filesystem::remove(link);
  ASSERT_TRUE(Reaches(feed, CameraState::kMissing));
  ASSERT_TRUE(Reaches(feed, CameraState::kMissing));
  std::filesystem::create_symlink(kMultiPlanar, link);
  EXPECT_TRUE(Reaches(feed, CameraState::kOk));
}

TEST_F(Vivid, RecoversFromAFatalErrorOfTheStream) {
  CameraFeed feed(0, At(kSinglePlanar), system);
  ASSERT_TRUE(Reaches(feed, CameraState::kOk));
  Press(kVividFatalError);
  ASSERT_TRUE(Reaches(feed, CameraState::kFrozen));
  EXPECT_TRUE(Reaches(feed, CameraState::kOk));
}

TEST_F(Vivid, IsBusyUntilAnotherLetsGo) {
  std::optional<V4l2Stream> other(std::in_place, system, At(kSinglePlanar));
  CameraFeed feed(0, At(kSinglePlanar), system);
  ASSERT_TRUE(Reaches(feed, CameraState::kBusy));
  other.reset();
  EXPECT_TRUE(Reaches(feed, CameraState::kOk));
}

TEST_F(Vivid, RefusesACalibrationForASizeThatItLacks) {
  CameraFeed feed(0, At(kSinglePlanar, 300), system);
  EXPECT_TRUE(Reaches(feed, CameraState::kWrongSize));
}

}  // namespace
}  // namespace lookout
