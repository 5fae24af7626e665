#include <gmock/gmock.h>

#include <zmq.hpp>

#include "apps/daemon/allocation_count.hpp"
#include "apps/daemon/clock.hpp"
#include "apps/daemon/live_sensor.hpp"
#include "apps/daemon/running_daemon.hpp"
#include "apps/daemon/teacher_thread.hpp"
#include "core/perception/box_matcher.hpp"
#include "core/perception/taught_kinds.hpp"
#include "io/wire/message_json.hpp"
#include "io/wire/snapshot_encoder.hpp"
#include "lookout/v1/detections.pb.h"
#include "sensors/camera/video/image_codec.hpp"
#include "support/test_pictures.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class DaemonTeacher : public testing::Test {
 protected:
  [[nodiscard]] std::vector<std::string> WithCamera(std::vector<std::string> settings) const {
    settings.push_back("cameras.0.device=" + (folder.path() / "absent").string());
    settings.push_back("cameras.0.calibration=" + folder.Write("lens.yaml", CameraInfo(640, 480)).string());
    return settings;
  }

  ScratchFolder folder;
  zmq::context_t context;
};

// Around the box in LiveSensor's yard, as a camera at the lidar sees it.
v1::Detections BoxAsPerson(const Intrinsics& lens) {
  v1::Detections message;
  message.set_monotonic_ns(Now().time_since_epoch().count());
  message.set_width(lens.width_px);
  message.set_height(lens.height_px);
  const CameraModel camera(lens, {});
  const Eigen::Vector2f top_left_px = camera.Project({3.5F, 0.5F, 0}).value();
  const Eigen::Vector2f bottom_right_px = camera.Project({3.5F, -0.5F, -1}).value();
  v1::Detections::Box& box = *message.add_boxes();
  box.set_left(top_left_px.x());
  box.set_top(top_left_px.y());
  box.set_right(bottom_right_px.x());
  box.set_bottom(bottom_right_px.y());
  box.set_label(v1::Detections::LABEL_PERSON);
  box.set_probability(0.9F);
  return message;
}

TEST_F(DaemonTeacher, AProgramSharpensKindsBadMessagesAreNamedAndAReplayRepeatsIt) {
  const std::filesystem::path recording = folder.path() / "recording";
  const std::vector<std::string> settings =
      WithCamera({"teacher.external=true", "teacher.endpoint=tcp://127.0.0.1:0",
                  "recording.folder=" + recording.string()});
  YamlDocument document;
  for (const std::string& setting : settings) document.Set(setting);
  const Intrinsics lens = ReadConfig(document).cameras[0].intrinsics;
  RunningDaemon daemon(settings);
  const LiveSensor sensor(daemon.lidar_address);
  zmq::socket_t teacher(context, zmq::socket_type::xpub);
  teacher.set(zmq::sockopt::linger, 0);
  teacher.connect(daemon.program.LoggedAfter("taking detections on "));
  zmq::message_t subscription;
  ASSERT_TRUE(teacher.recv(subscription));
  const auto send = [&](const std::string& bytes) { teacher.send(zmq::buffer(bytes)); };

  send("{\"boxes\": []}");
  EXPECT_THAT(daemon.program.LoggedAfter("were left out"), HasSubstr("no Detections message"));
  v1::Detections misdated = BoxAsPerson(lens);
  misdated.set_monotonic_ns(std::numeric_limits<std::int64_t>::max());
  send(misdated.SerializeAsString());
  EXPECT_THAT(daemon.program.LoggedAfter("left out: their stamp"), HasSubstr("in the future"));
  send(std::string(1 << 20, 'x'));

  const auto is_taught = [](const v1::Track& track) {
    return track.position().x() > 3 && track.kind_probabilities(1) > 0.3F;
  };
  ASSERT_TRUE(std::ranges::none_of(daemon.Await(SeesTheBox).tracks(), is_taught));
  std::string taught_track;
  daemon.Await([&](const v1::Snapshot& snapshot) {
    send(BoxAsPerson(lens).SerializeAsString());
    for (const v1::Track& track : snapshot.tracks()) {
      if (!is_taught(track)) continue;
      v1::Snapshot alone;
      *alone.add_tracks() = track;
      taught_track = MessageJson(alone);
    }
    return !taught_track.empty();
  });
  daemon.Stop();

  RunningProgram replay({LOOKOUT_TOOL, "replay", "--json", recording});
  ASSERT_EQ(replay.ExitStatus(), 0) << replay.Errors();
  const std::size_t start = taught_track.find("\"tracks\":[") + 10;
  const std::string track_json = taught_track.substr(start, taught_track.rfind("}]") - start);
  EXPECT_NE(replay.Output().find(track_json), std::string::npos) << track_json;
}

TEST_F(DaemonTeacher, FramesAreShownWithTheirStampsAtTheTeachersPace) {
  Config config;
  config.cameras.resize(2);
  config.teacher = {.model = {},
                    .is_external = true,
                    .endpoint = "tcp://127.0.0.1:0",
                    .frames_endpoint = "tcp://127.0.0.1:0"};
  TeacherThread thread(config);
  zmq::socket_t program(context, zmq::socket_type::sub);
  program.set(zmq::sockopt::subscribe, "");
  const std::string line = thread.Describe().back();
  program.connect(line.substr(line.find("tcp://")));

  VideoFrame frame = GreyFrame(Ramp(64, 48));
  std::vector<v1::Frame> shown;
  ASSERT_TRUE(Eventually([&] {
    frame.captured += 10ms;
    thread.Offer(1, frame);
    if (zmq::message_t bytes; program.recv(bytes, zmq::recv_flags::dontwait))
      shown.emplace_back().ParseFromString(bytes.to_string());
    return shown.size() == 2;
  }));
  EXPECT_GE(Duration(shown[1].monotonic_ns() - shown[0].monotonic_ns()), 450ms);
  EXPECT_EQ(shown[0].camera(), 1);
  EXPECT_EQ(CompressedFrame({shown[0].image().begin(), shown[0].image().end()}).value().width_px,
            shown[0].width());
}

TEST_F(DaemonTeacher, OneThatCannotWorkStopsTheStart) {
  const auto errors_with = [&](std::vector<std::string> settings) {
    settings.push_back("state_dir=" + folder.path().string());
    RunningProgram program(OnLoopback({LOOKOUT_DAEMON}, settings));
    EXPECT_EQ(program.ExitStatus(), 2);
    return program.Errors();
  };
  EXPECT_THAT(errors_with({"teacher.external=true"}), HasSubstr("needs one of 'cameras'"));
  EXPECT_THAT(errors_with(WithCamera({"teacher.external=true", "teacher.model=a.onnx"})),
              HasSubstr("not both"));
  EXPECT_THAT(errors_with(WithCamera({"teacher.model=absent.onnx"})), HasSubstr("teacher.model"));
}

TEST(Teaching, AllocatesNothingWithTheMostTracksAndBoxes) {
  Snapshot snapshot;
  for (std::uint64_t id = 1; id <= kMaxTracks; ++id)
    snapshot.tracks.push_back(
        {.id = id, .box = {}, .bottom_m = -0.8F, .top_m = 1, .footprint = {{5, -1}, {5, 1}}, .path = {}});
  ImageBoxes found{.intrinsics = Intrinsics::Ideal(640, 480, Radians(90.0F))};
  found.boxes.assign(ImageBoxes::kMost,
                     {{Eigen::Vector2f(256, 176), Eigen::Vector2f(384, 304)}, BoxLabel::kVehicle, 1});
  BoxMatcher matcher;
  TaughtKinds taught;
  const std::uint64_t before = AllocationCount();
  const std::span<const TeacherLabel> labels = matcher.Match(found, snapshot, {});
  for (const TeacherLabel& label : labels) taught.Add(label);
  taught.Sharpen(snapshot);
  EXPECT_EQ(AllocationCount(), before);
  EXPECT_FALSE(labels.empty());
}

}  // namespace
}  // namespace lookout
