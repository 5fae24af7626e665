#include <gmock/gmock.h>

#include <map>
#include <sstream>
#include <string>
#include <variant>

#include "core/classification/model.hpp"
#include "io/recordings/capture/own_recording.hpp"
#include "io/recordings/mcap/mcap_reader.hpp"
#include "io/store/state_folder.hpp"
#include "stored/stored_files.hpp"

namespace lookout {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

// Writes a line with every stored field of an input.
class Transcriber {
 public:
  void operator()(const Datagram& datagram) {
    Line("datagram", datagram.arrival, datagram.lidar, datagram.payload.size(),
         Digest().Add(datagram.payload).value(), datagram.drops.socket, datagram.drops.queue);
  }

  void operator()(const ClockTick& tick) { Line("tick", tick.now); }

  void operator()(const OdometrySample& sample) {
    Line("odometry", sample.arrival, sample.time, sample.pose.position_m.x(), sample.pose.position_m.y(),
         sample.pose.heading_rad);
    if (sample.twist) Line("  twist", (*sample.twist)[0], (*sample.twist)[1], (*sample.twist)[2]);
  }

  void operator()(const CameraReport& report) {
    Line("camera", report.arrival, report.captured, report.camera, static_cast<int>(report.state),
         report.view.judged.count(), report.view.veiled.count());
  }

  void operator()(const ImageBoxes& found) {
    Line("detections", found.arrival, found.captured, found.camera, found.intrinsics.width_px,
         found.intrinsics.height_px);
    for (const auto& [bounds_px, label, probability] : found.boxes) {
      Line("  box", bounds_px.min().x(), bounds_px.min().y(), bounds_px.max().x(), bounds_px.max().y(),
           static_cast<int>(label), probability);
    }
  }

  void operator()(const LearningUpdate& update) {
    const LearningStatus& status = update.status;
    Line("learning", update.arrival, status.model.Text(),
         update.model == BuiltInModel() ? 0 : ChecksumOf(update.model), static_cast<int>(status.state),
         static_cast<int>(status.saving), status.is_fallback, status.progress.trusts_teacher,
         status.progress.sites, status.progress.samples, status.progress.rounds, status.progress.adoptions);
  }

  void operator()(const ZonesUpdate& update) {
    Line("reload");
    for (const Zone& zone : update.settings->zones) {
      Line("  zone", zone.name.c_str(), zone.bottom_m, zone.top_m, zone.object_height_m);
      for (const Eigen::Vector2f& corner_m : zone.corners) Line("    corner", corner_m.x(), corner_m.y());
    }
    for (const Eigen::AlignedBox3f& box : update.settings->body) {
      Line("  body", box.min().x(), box.min().y(), box.min().z(), box.max().x(), box.max().y(),
           box.max().z());
    }
  }

  void operator()(const auto& /*other*/) { Line("an input that was never recorded"); }

  [[nodiscard]] std::string text() const { return text_.str(); }

 private:
  void Line(const char* name, const auto&... fields) {
    text_ << name;
    (Field(fields), ...);
    text_ << '\n';
  }
  void Field(Instant time) { text_ << ' ' << time.time_since_epoch().count(); }
  void Field(const auto& value) { text_ << ' ' << value; }

  std::ostringstream text_;
};

Config RecordedConfig(const std::filesystem::path& file) {
  return ReadConfig(YamlDocument::FromStored(StoredConfigurationOf(file).value(), file));
}

std::string TranscriptOf(const std::filesystem::path& file) {
  const auto recording = OpenRecording(file, RecordedConfig(file));
  Transcriber transcriber;
  while (const auto input = recording->Next()) std::visit(transcriber, *input);
  EXPECT_THAT(recording->Warnings(), IsEmpty());
  return transcriber.text();
}

TEST(StoredRecording, GivesEveryInputAsTheReleaseDid) {
  EXPECT_EQ(TranscriptOf(Released("drive.mcap")), ReleasedText("drive.txt"));
}

TEST(StoredRecording, GivesItsConfigurationAndTheFilesThatItNames) {
  const Config config = RecordedConfig(Released("drive.mcap"));
  ASSERT_EQ(config.perception.lidars.size(), 2);
  EXPECT_EQ(config.perception.lidars[1].segmenter.mount.position_m, Eigen::Vector3f(-0.5F, 0, 1));
  EXPECT_EQ(config.perception.motion_source, MotionSource::kExternal);
  EXPECT_STREQ(config.perception.zones.at(0).name.c_str(), "stop");
  EXPECT_TRUE(config.teacher.is_external);
  EXPECT_TRUE(config.uses_recorded_models);
  EXPECT_EQ(config.stored.files.at("lidars.0.calibration"), ReleasedText("lasers.yaml"));
  EXPECT_EQ(config.stored.files.at("cameras.0.calibration"), ReleasedText("camera_info.yaml"));
  EXPECT_TRUE(config.stored.files.at("cameras.0.smoke_model") == ReleasedText("smoke.model"));
}

TEST(StoredRecording, GivesEveryMessageOfItsContainer) {
  McapReader reader(Released("drive.mcap"));
  std::map<std::string, int> counts;
  Digest digest;
  while (const auto message = reader.Next()) {
    ++counts[message->channel->topic];
    digest.Add(message->data);
  }
  EXPECT_EQ(reader.warning(), std::nullopt);
  EXPECT_THAT(counts, ElementsAre(Pair("/lookout/input", 132), Pair("/lookout/setup", 1),
                                  Pair("/lookout/snapshot", 20)));
  EXPECT_EQ(digest.value(), 0x498F50D5U);
}

TEST(StoredRecording, TheEarliestOfFormat1GivesEveryInputToo) {
  EXPECT_EQ(RecordedConfig(Released("format_1.mcap")).perception.motion_source, MotionSource::kExternal);
  EXPECT_EQ(TranscriptOf(Released("format_1.mcap")), ReleasedText("format_1.txt"));
}

}  // namespace
}  // namespace lookout
