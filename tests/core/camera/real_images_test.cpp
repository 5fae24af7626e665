#include <cstring>

#include "core/camera/painting.hpp"
#include "core/camera/smoke_detector.hpp"
#include "io/recordings/capture/folder_listing.hpp"
#include "sensors/camera/video/image_file.hpp"
#include "support/real_data.hpp"
#include "support/running_program.hpp"

namespace lookout {
namespace {

using RealImages = RealDataTest;

CameraModel CameraOf(const GreyImage& image) {
  return {Intrinsics::Ideal(image.width_px, image.height_px, Radians(80.0F)), {}};
}

TEST_F(RealImages, TheDronesRightThirdIsClearAndThenVeiled) {
  std::optional<RunningProgram> ffmpeg;
  try {
    ffmpeg.emplace(std::vector<std::string>{"ffmpeg", "-nostdin", "-i",
                                            Data("weather/camera/drone_into_smoke.mp4"), "-f", "rawvideo",
                                            "-pix_fmt", "gray", "-"});
  } catch (const std::runtime_error&) {
    GTEST_SKIP() << "ffmpeg is not installed";
  }
  ASSERT_EQ(ffmpeg->ExitStatus(), 0);
  const std::string film = ffmpeg->Output();
  GreyImage image{640, 360, std::vector<std::uint8_t>(std::size_t{640} * 360)};
  ASSERT_EQ(film.size(), 300 * image.pixels.size());

  const Directions right_third = Directions(0b11111) << 64;  // From 15 to 40 degrees to the right.
  SmokeDetector detector(CameraOf(image), nullptr);
  for (int frame = 0; frame < 300; ++frame) {
    std::memcpy(image.pixels.data(), &film[frame * image.pixels.size()], image.pixels.size());
    const SmokeView view = detector.Judge(image, Instant(FromSeconds(frame / 30.0)));
    EXPECT_EQ(view.judged & right_third, right_third) << frame;
    // The veil comes from the left, and takes a few frames more to reach the picture's edge.
    const std::size_t veiled = (view.veiled & right_third).count();
    EXPECT_LE(veiled, frame < 215 ? 0U : 5U) << frame;
    EXPECT_GE(veiled, (frame > 235 ? 4U : 0U) + (frame >= 240 ? 1U : 0U)) << frame;
  }
}

TEST_F(RealImages, KittiRaisesNoAlarm) {
  for (const char* folder : {"labelled/kitti_raw/2011_09_26/2011_09_26_drive_0005_sync/image_02/data",
                             "labelled/kitti_object/training/image_2"}) {
    const auto files = ListFiles(Data(folder), {".jpg", ".png"});
    ASSERT_FALSE(files.empty());
    std::optional<SmokeDetector> detector;
    GreyImage last;
    Instant now;
    for (const auto& file : files) {
      const GreyImage image = ReadImage(file);
      if (!detector || image.pixels.size() != last.pixels.size()) detector.emplace(CameraOf(image), nullptr);
      const SmokeView view = detector->Judge(image, now += std::chrono::milliseconds(100));
      EXPECT_TRUE(view.judged.any() && view.veiled.none()) << file;
      last = image;
    }
  }
}

// A still alone has no past, so each is filmed: through a window that pans over it, and as the light fails.
TEST_F(RealImages, ClearStillsRaiseNoAlarmAsTheCameraTurnsOrTheLightChanges) {
  const auto files = ListFiles(Data("weather/camera/clear"), {".jpg", ".png"});
  ASSERT_FALSE(files.empty());
  for (const auto& file : files) {
    const GreyImage still = ReadImage(file);
    const int window_px = still.width_px / 2;
    for (const auto& [step_px, gain_step] : {std::pair(8, 1.0F), {30, 1.0F}, {0, 0.85F}, {0, 1.12F}}) {
      std::optional<SmokeDetector> detector;
      for (int frame = 0; frame < 20 && frame * step_px < window_px; ++frame) {
        const float gain = std::pow(gain_step, static_cast<float>(frame));
        const GreyImage image =
            Paint(window_px, still.height_px, [&, left_px = frame * step_px](int x, int y) {
              return gain * static_cast<float>(still.pixels[y * still.width_px + left_px + x]);
            });
        if (!detector) detector.emplace(CameraOf(image), nullptr);
        EXPECT_TRUE(detector->Judge(image, Instant(FromSeconds(frame / 15.0))).veiled.none())
            << file << step_px << ' ' << gain;
      }
    }
  }
}

}  // namespace
}  // namespace lookout
