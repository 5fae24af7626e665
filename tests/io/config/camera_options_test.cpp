#include <gmock/gmock.h>

#include "core/base/input_error.hpp"
#include "io/config/config.hpp"
#include "support/scratch_folder.hpp"
#include "support/test_pictures.hpp"

namespace lookout {
namespace {

class CameraConfig : public testing::Test {
 protected:
  [[nodiscard]] Config With(const std::string& name, const std::string& content,
                            const std::string& more = "") const {
    folder.Write(name, content);
    return ReadConfig(YamlDocument::FromFile(folder.Write(
        "robot.yaml", "cameras:\n  - device: /dev/video0\n    calibration: " + name + "\n" + more)));
  }

  void ExpectRefusal(const std::string& name, const std::string& content, const std::string& cause,
                     const std::string& more = "") const {
    EXPECT_THAT([&] { return With(name, content, more); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)));
  }

  ScratchFolder folder;
};

TEST_F(CameraConfig, ReadsEachOfRossLensModels) {
  const Config config = With("a.yaml", CameraInfo(640, 480), "    mount: {z_m: 1.5}");
  EXPECT_EQ(config.perception.camera_count, 1);
  const CameraOptions& camera = config.cameras.at(0);
  EXPECT_EQ(camera.mount.position_m.z(), 1.5F);
  EXPECT_EQ(camera.intrinsics.focal_px, Eigen::Vector2f(500, 510));
  EXPECT_EQ(camera.intrinsics.centre_px, Eigen::Vector2f(320, 240));
  EXPECT_THAT(camera.intrinsics.distortion, testing::ElementsAre(-0.1F, 0.02F, 0.001F, 0.002F, 0, 0, 0, 0));

  const auto lens = [&](const char* model, const char* terms) {
    return With("a.yaml", CameraInfo(640, 480, model, terms)).cameras.at(0).intrinsics;
  };
  EXPECT_EQ(lens("rational_polynomial", "1, 2, 3, 4, 5, 6, 7, 8, 0, 0, 0, 0, 0, 0").distortion[7], 8);
  EXPECT_TRUE(lens("equidistant", "1, 2, 3, 4").is_fisheye);
}

TEST_F(CameraConfig, NamesWhatIsWrong) {
  ExpectRefusal("a.yaml", CameraInfo(640, 480, "omni"), "a.yaml:9: distortion_model: unknown value");
  ExpectRefusal("a.yaml", CameraInfo(640, 480, "plumb_bob", "1, 2, 3, 4, 5, 6"), "only 5 coefficients");
  ExpectRefusal("a.yaml", "image_width: 6\nimage_height: 4\ncamera_matrix: {data: [0,0,0,0,0,0,0,0,0]}",
                "calibrated?");
  ExpectRefusal("a.yaml", "", "a.yaml is empty");
  ExpectRefusal("a.txt", "P2: 1 2 3", "a.txt:1: expected 13 values");
  ExpectRefusal("a.txt", "P2: 50 0 32 1e300 0 50 24 0 0 0 1 0",
                "a.txt:1: a value is not finite, or is beyond");
  ExpectRefusal("a.txt", "P2: 50 50 32 0 50 50 24 0 0 0 1 0", "not that of a pinhole");
  ExpectRefusal("a.yaml", CameraInfo(640, 480), "cameras.0.smoke_model", "    smoke_model: a.yaml");
  ExpectRefusal("a.yaml", CameraInfo(640, 480), "this device already",
                "  - {device: /dev/video0, calibration: a.yaml}");
}

TEST_F(CameraConfig, AKittiCalibrationPlacesTheCameraRelativeToTheLidar) {
  const Config config = With("000000.txt", kKittiCalibration,
                             "lidars: [{mount: {z_m: 2, roll_deg: 10, pitch_deg: 20, yaw_deg: 90}}]");
  const Mount& lidar = config.perception.lidars.at(0).segmenter.mount;
  const Mount& camera = config.cameras.at(0).mount;
  EXPECT_TRUE(camera.Rotation().isApprox(lidar.Rotation(), 1e-5F));
  EXPECT_TRUE(
      camera.position_m.isApprox(lidar.position_m + lidar.Rotation() * Eigen::Vector3f(1, 0.1F, 0), 1e-5F));
}

TEST_F(CameraConfig, AStoredConfigurationCarriesBothFilesOfKittisRawSet) {
  const auto mount = folder.Write("calib_velo_to_cam.txt", "R: 0 -1 0 0 0 -1 1 0 0\nT: 0 0 -1\n");
  const Config config =
      With("calib_cam_to_cam.txt",
           "R_rect_00: 1 0 0 0 1 0 0 0 1\nS_rect_02: 64 48\nP_rect_02: 50 0 32 0 0 50 24 0 0 0 1 0\n");
  std::filesystem::remove(mount);
  const CameraOptions camera =
      ReadConfig(YamlDocument::FromStored(config.stored, "drive.mcap")).cameras.at(0);
  EXPECT_EQ(camera.intrinsics.width_px, 64);
  EXPECT_FLOAT_EQ(camera.mount.position_m.x(), 1);
}

}  // namespace
}  // namespace lookout
