#include <gmock/gmock.h>

#include "core/camera/smoke_model.hpp"
#include "core/geometry/angles.hpp"
#include "io/config/config.hpp"
#include "stored/stored_files.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

class StoredConfiguration : public testing::Test {
 protected:
  static void ExpectMount(const Mount& mount, const Eigen::Vector3f& position_m,
                          const Eigen::Vector3f& angles_deg) {
    EXPECT_EQ(mount.position_m, position_m);
    EXPECT_FLOAT_EQ(mount.roll_rad, Radians(angles_deg[0]));
    EXPECT_FLOAT_EQ(mount.pitch_rad, Radians(angles_deg[1]));
    EXPECT_FLOAT_EQ(mount.yaw_rad, Radians(angles_deg[2]));
  }

  const Config config = ReadConfig(YamlDocument::FromFile(Released("every_key.yaml")));
};

TEST_F(StoredConfiguration, GivesTheLidars) {
  ASSERT_EQ(config.inlets.size(), 2);
  EXPECT_EQ(config.inlets[0].listen, (ListenAddress{"127.0.0.1", 2370}));
  EXPECT_EQ(config.inlets[0].sender, 0xC0A801C9);
  EXPECT_EQ(config.inlets[0].position_port, 8309);
  EXPECT_EQ(config.inlets[1].sender, 0xC0A801CA);

  const auto& lidar = config.perception.lidars.at(0);
  ExpectMount(lidar.segmenter.mount, {0.8F, -0.1F, 1.6F}, {1, 5, -90});
  EXPECT_EQ(lidar.segmenter.min_range_m, 0.4F);
  EXPECT_EQ(lidar.segmenter.max_range_m, 80);
  EXPECT_FLOAT_EQ(lidar.field_of_view.from_rad, Radians(270.0F));
  EXPECT_FLOAT_EQ(lidar.field_of_view.span_rad, Radians(210.0F));
}

TEST_F(StoredConfiguration, GivesTheCameraAndTheTeacher) {
  ASSERT_EQ(config.cameras.size(), 1);
  const CameraOptions& camera = config.cameras[0];
  EXPECT_EQ(camera.device, "/dev/v4l/by-id/front");
  EXPECT_EQ(camera.intrinsics.width_px, 320);
  EXPECT_EQ(camera.intrinsics.height_px, 240);
  EXPECT_EQ(camera.intrinsics.focal_px, Eigen::Vector2f(228.50368F, 228.50368F));
  EXPECT_EQ(camera.intrinsics.centre_px, Eigen::Vector2f(159.5F, 119.5F));
  ExpectMount(camera.mount, {0.2F, 0.3F, 0.9F}, {-2, 10, 30});
  ASSERT_NE(camera.smoke_model, nullptr);
  EXPECT_TRUE(SerialiseSmokeModel(*camera.smoke_model) == ReleasedBytes("smoke.model"));

  EXPECT_TRUE(config.teacher.is_external);
  EXPECT_EQ(config.teacher.endpoint, "tcp://127.0.0.1:7502");
  EXPECT_EQ(config.teacher.frames_endpoint, "tcp://127.0.0.1:7504");
  EXPECT_EQ(config.teacher.frame_period, 250ms);

  const Config other = ReadConfig(YamlDocument::FromFile(Released("teacher_model.yaml")));
  EXPECT_EQ(other.teacher.model, "/usr/share/robot/detector.onnx");
  EXPECT_TRUE(other.cameras.at(0).device.empty());
}

TEST_F(StoredConfiguration, GivesTheVehicleAndItsZones) {
  ASSERT_EQ(config.perception.lidars.size(), 2);
  for (const auto& lidar : config.perception.lidars) {
    EXPECT_EQ(lidar.segmenter.headroom_m, 2.6F);
    ASSERT_EQ(lidar.segmenter.body.size(), 1);
    EXPECT_EQ(lidar.segmenter.body[0].min(), Eigen::Vector3f(-0.6F, -0.3F, 0.05F));
    EXPECT_EQ(lidar.segmenter.body[0].max(), Eigen::Vector3f(0.4F, 0.35F, 0.9F));
  }
  EXPECT_EQ(config.perception.motion_source, MotionSource::kExternal);
  EXPECT_EQ(config.odometry_endpoint, "tcp://127.0.0.1:7501");
  EXPECT_EQ(config.perception.association, AssociationMethod::kJpda);

  ASSERT_EQ(config.perception.zones.size(), 1);
  const Zone& zone = config.perception.zones[0];
  EXPECT_STREQ(zone.name.c_str(), "stop");
  EXPECT_THAT(zone.corners, ElementsAre(Eigen::Vector2f(1, -0.5F), Eigen::Vector2f(2, -0.75F),
                                        Eigen::Vector2f(2.5F, 0.5F)));
  EXPECT_EQ(zone.bottom_m, 0.1F);
  EXPECT_EQ(zone.top_m, 1.8F);
  EXPECT_EQ(zone.object_height_m, 0.5F);
}

TEST_F(StoredConfiguration, GivesWhatIsPublishedAndKept) {
  EXPECT_EQ(config.endpoint, "tcp://127.0.0.1:7500");
  EXPECT_EQ(config.perception.snapshot_period, 40ms);
  EXPECT_EQ(config.stream.port, 7505);
  EXPECT_TRUE(config.stream.has_images);
  EXPECT_EQ(config.keys.secret, "/etc/robot/daemon.key_secret");
  EXPECT_THAT(config.keys.peers, ElementsAre("/etc/robot/planner.key", "/etc/robot/desk.key"));
  EXPECT_EQ(config.recording.path, "/var/lib/robot/recordings");
  EXPECT_EQ(config.recording.max_bytes, 500'000'000);
  EXPECT_EQ(config.state_dir, Released("state"));
  EXPECT_FALSE(config.learning.enabled);
  EXPECT_EQ(config.learning.method, Method::kSvm);
}

TEST_F(StoredConfiguration, GivesTheService) {
  const ServiceOptions& service = config.service;
  EXPECT_EQ(service.real_time.priority, 20);
  EXPECT_THAT(service.real_time.cpus, ElementsAre(2, 3));
  EXPECT_EQ(service.black_box.length, 30s);
  EXPECT_EQ(service.black_box.folder, "/var/lib/robot/black-box");
  EXPECT_EQ(service.black_box.max_bytes, 300'000'000);
  EXPECT_TRUE(service.black_box.keeps_images);
  EXPECT_EQ(service.metrics.value().host, "127.0.0.1");
  EXPECT_EQ(service.metrics.value().port, 9740);
}

}  // namespace
}  // namespace lookout
