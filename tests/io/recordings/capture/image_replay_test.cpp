#include "io/recordings/capture/kitti_text.hpp"
#include "io/recordings/capture/play.hpp"
#include "io/recordings/capture/recording_fixture.hpp"
#include "sensors/camera/video/image_file.hpp"
#include "sensors/lidars/makers.hpp"
#include "support/real_data.hpp"
#include "support/test_pictures.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

struct PlayedWithCamera : PerceptionObserver {
  PlayedWithCamera(const std::filesystem::path& path, const std::vector<std::string>& settings) {
    YamlDocument document;
    document.Set("motion.source=fixed");
    for (const std::string& setting : settings) document.Set(setting);
    const Config config = ReadConfig(document);
    Perception perception(config.perception, MakeLidarDecoder, *this);
    const auto recording = OpenRecording(path, config);
    Play(*recording, perception, [&](const Input& input) {
      if (const auto* frame = std::get_if<CameraFrame>(&input)) captured.push_back(frame->picture->captured);
    });
    warnings = recording->Warnings();
  }
  void OnSnapshot(const Snapshot& snapshot) override {
    times.push_back(snapshot.time);
    reasons |= snapshot.health.reasons;
    if (snapshot.health.cameras.empty()) return;
    frames = snapshot.health.cameras[0].frames;
    veiled |= snapshot.health.cameras[0].view.veiled;
  }

  std::vector<Instant> times;
  std::vector<Instant> captured;
  Reasons reasons;
  Directions veiled;
  FrameCounts frames;
  std::vector<std::string> warnings;
};

class ImageReplayTest : public RecordingTest {
 protected:
  ImageReplayTest() {
    PcapWriter writer(capture);
    Record(writer, 300);  // From 100 s to 100.4 s.
    writer.Close();
    std::filesystem::create_directory(images);
  }

  [[nodiscard]] PlayedWithCamera Played(const std::filesystem::path& device) const {
    return {capture,
            {"cameras.0.device=" + device.string(),
             "cameras.0.calibration=" + folder.Write("lens.yaml", CameraInfo(64, 48)).string()}};
  }

  void ExpectRefusal(const std::filesystem::path& device, const std::string& pattern) const {
    EXPECT_THAT([&] { return Played(device); },
                testing::ThrowsMessage<InputError>(testing::ContainsRegex(pattern)));
  }

  std::filesystem::path images = folder.path() / "images";
};

TEST_F(ImageReplayTest, ImagesPlayAtTheTimesInTheirNamesAndMoveNoSnapshot) {
  for (const char* name : {"50000000000.png", "99950000000.png", "100100000000.jpg", "200000000000.png"}) {
    WriteImage(images / name, Ramp(64, 48));
  }
  folder.Write("images/100200000000.jpg", "not a picture");
  const PlayedWithCamera played = Played(images);
  EXPECT_THAT(played.captured, ElementsAre(Instant(99950ms), Instant(100100ms)));
  EXPECT_EQ(played.frames, (FrameCounts{.used = 2, .corrupt = 1}));
  EXPECT_THAT(played.warnings, ElementsAre(HasSubstr("100200000000.jpg")));
  EXPECT_EQ(played.times, PlayedWithCamera(capture, {}).times);
}

TEST_F(ImageReplayTest, AFileOfTimesTakesThePlaceOfTheNames) {
  WriteImage(images / "0.png", Ramp(64, 48));
  EXPECT_EQ(Played(images).frames.used, 0);
  EXPECT_THAT(Played(images).warnings, ElementsAre(HasSubstr("from the time of the recording")));
  folder.Write("images/times.txt", "100.25\n");
  EXPECT_THAT(Played(images).captured, ElementsAre(Instant(100250ms)));
}

TEST_F(ImageReplayTest, RefusalsNameTheirCause) {
  ExpectRefusal(images / "absent", "absent is no folder of images");
  ExpectRefusal(images, "holds no .png or .jpg");
  WriteImage(images / "100100000000.png", Ramp(80, 48));
  ExpectRefusal(images, "100100000000.png is 80x48, but the calibration .*lens.yaml is for 64x48");
  WriteImage(images / "holiday.png", Ramp(64, 48));
  ExpectRefusal(images, "holiday.png has no time");
}

TEST_F(ImageReplayTest, ARobotsOwnDeviceIsLeftOutAndIsNoFault) {
  const PlayedWithCamera played = Played("/dev/v4l/by-id/front");
  EXPECT_FALSE(played.reasons.Has(Reason::kCameraFault));
  EXPECT_THAT(played.warnings, ElementsAre(HasSubstr("cameras.0 is left out")));
}

using KittiImages = RealDataTest;

TEST_F(KittiImages, EachOfTheObjectSetHasItsOwnSizeAndAMissingOneIsNoFault) {
  const PlayedWithCamera played(Data("labelled/kitti_object/training"), {"cameras.0.device=kitti"});
  EXPECT_EQ(played.frames, (FrameCounts{.used = 12}));
  EXPECT_FALSE(played.reasons.Has(Reason::kCameraFault));
}

TEST_F(KittiImages, ShowNoSmokeOnAClearDrive) {
  const PlayedWithCamera played(Data("labelled/kitti_raw/2011_09_26/2011_09_26_drive_0005_sync"),
                                {"cameras.0.device=kitti"});
  EXPECT_EQ(played.frames, (FrameCounts{.used = 34}));
  EXPECT_TRUE(played.veiled.none());
}

TEST_F(KittiImages, TheRawSetsCameraProjectsAsItsMatricesDo) {
  const auto day = Data("labelled/kitti_raw/2011_09_26");
  Config config;
  config.cameras.emplace_back();
  const auto drive = OpenRecording(day / "2011_09_26_drive_0005_sync", config);
  const CameraOptions& options = *std::get<CameraFrame>(drive->Next().value()).options;
  const KittiCamera kitti = ReadKittiCamera(day);
  for (const Eigen::Vector3d& place_m : {Eigen::Vector3d(5, 2, -1), Eigen::Vector3d(40, -20, 1)}) {
    const Eigen::Vector2d wanted_px =
        (kitti.projection * (kitti.from_lidar * place_m).homogeneous()).hnormalized();
    const auto pixel_px = CameraModel(options.intrinsics, options.mount).Project(place_m.cast<float>());
    EXPECT_LT((pixel_px.value().cast<double>() - wanted_px).norm(), 0.05);
  }
}

}  // namespace
}  // namespace lookout
