#include "sensors/camera/teacher/model_teacher.hpp"

#include <gmock/gmock.h>

#include "core/base/input_error.hpp"
#include "io/host/read_file.hpp"
#include "sensors/camera/teacher/frame_pace.hpp"
#include "sensors/camera/video/image_file.hpp"
#include "support/real_data.hpp"
#include "support/running_program.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

constexpr const char* kYolo = "models/yolo-fastest-1.1-xl.weights";
constexpr const char* kFastestDet = "models/FastestDet.onnx";

std::string RefusalOf(const std::filesystem::path& model, const char* module = OPENCV_MODULE) {
  try {
    const ModelTeacher teacher(model, module);
  } catch (const InputError& refusal) {
    return refusal.what();
  }
  return "";
}

TEST(FramePace, KeepsItsRateThroughJitterAndSavesUpNone) {
  for (const auto& [period, expected] : {std::pair(100ms, 200), std::pair(500ms, 40)}) {
    FramePace pace(period);
    int taken = 0;
    for (int i = 0; i < 200; ++i)
      taken += pace.Takes(Instant(i * 100ms + i % 3 * 2ms + i / 100 * 1h)) ? 1 : 0;
    EXPECT_EQ(taken, expected);
  }
}

TEST(ModelTeacher, AMissingModuleIsNamed) {
  EXPECT_THAT(RefusalOf("any.onnx", "/absent/lookout-opencv.so"),
              testing::AllOf(HasSubstr("libopencv-dnn-dev"), HasSubstr("/absent/lookout-opencv.so")));
}

class RealModels : public RealDataTest {
 protected:
  void SetUp() override {
    if (std::string_view(OPENCV_MODULE).empty()) GTEST_SKIP() << "the OpenCV module is not built";
    RealDataTest::SetUp();
  }

  void ExpectPerson(const char* model, float probability, const Eigen::Vector2f& corner_px,
                    const Eigen::Vector2f& size_px) {
    VideoFrame frame = ReadFrame(Data("weather/camera/clear/person.jpg")).value();
    ModelTeacher teacher(Data(model), OPENCV_MODULE);
    const ImageBoxes found = teacher.Look(0, {}, frame).value();
    ASSERT_EQ(found.boxes.size(), 1) << "the animals are left out";
    EXPECT_EQ(found.boxes[0].label, BoxLabel::kPerson);
    EXPECT_NEAR(found.boxes[0].probability, probability, 0.011);
    EXPECT_LT((found.boxes[0].bounds_px.min() - corner_px).norm(), 2);
    EXPECT_LT((found.boxes[0].bounds_px.sizes() - size_px).norm(), 2);
    frame.bytes.resize(frame.bytes.size() / 2);
    EXPECT_FALSE(teacher.Look(0, {}, frame));
  }
};

TEST_F(RealModels, YoloFindsThePerson) { ExpectPerson(kYolo, 0.99F, {188, 103}, {84, 260}); }

TEST_F(RealModels, FastestDetFindsThePerson) { ExpectPerson(kFastestDet, 0.90F, {184, 101}, {94, 261}); }

TEST_F(RealModels, BadFilesAreRefusedByName) {
  const ScratchFolder folder;
  const auto half_of = [&](const char* model) {
    const std::string bytes = ReadFile(Data(model), 1 << 24);
    return bytes.substr(0, bytes.size() / 2);
  };
  EXPECT_THAT(RefusalOf(folder.path() / "absent.onnx"), HasSubstr("there is no file"));
  EXPECT_THAT(RefusalOf(folder.Write("model.pt", "")), HasSubstr("ends in .onnx"));
  EXPECT_THAT(RefusalOf(folder.Write("empty.onnx", "")), HasSubstr("empty.onnx"));
  EXPECT_THAT(RefusalOf(folder.Write("cut.onnx", half_of(kFastestDet))), HasSubstr("cut.onnx"));
  const std::filesystem::path weights = folder.Write("cut.weights", half_of(kYolo));
  EXPECT_THAT(RefusalOf(weights), HasSubstr("cut.cfg"));
  EXPECT_THAT(RefusalOf(folder.Write("cut.cfg", "not a network")), HasSubstr("cut.cfg"));
  folder.Write("cut.cfg", ReadFile(Data(kYolo).replace_extension(".cfg"), 1 << 20));
  EXPECT_THAT(RefusalOf(weights), HasSubstr("cut short"));
}

TEST_F(RealModels, AReplayIsTaughtTheSameEachTime) {
  const ScratchFolder folder;
  const std::filesystem::path drive = "2011_09_26_drive_0005_sync";
  for (const std::filesystem::path& file : std::vector<std::filesystem::path>{
           "calib_cam_to_cam.txt", "calib_velo_to_cam.txt", drive / "image_02/data/0000000130.jpg",
           drive / "velodyne_points/data/0000000130.bin", drive / "velodyne_points/data/0000000131.bin"}) {
    create_directories((folder.path() / file).parent_path());
    copy_file(Data("labelled/kitti_raw/2011_09_26") / file, folder.path() / file);
  }
  const auto replay = [&](const std::string& setting) {
    RunningProgram program({LOOKOUT_TOOL, "replay", "--json", folder.path() / drive, "--set",
                            "cameras.0.device=kitti", "--set", setting});
    EXPECT_EQ(program.ExitStatus(), 0) << program.Errors();
    return std::hash<std::string>()(program.Output());
  };
  const std::string model = "teacher.model=" + Data(kFastestDet).string();
  const std::size_t taught = replay(model);
  EXPECT_EQ(taught, replay(model));
  EXPECT_NE(taught, replay("teacher.external=false"));
}

}  // namespace
}  // namespace lookout
