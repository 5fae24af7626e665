#include <gmock/gmock.h>

#include <map>

#include "core/base/input_error.hpp"
#include "core/geometry/angles.hpp"
#include "lab/evaluation/point_labels.hpp"
#include "support/real_data.hpp"
#include "support/scratch_folder.hpp"

namespace lookout {
namespace {

using testing::HasSubstr;

// The camera sits at the lidar and looks along its x.
constexpr std::string_view kCalibration =
    "P2: 700 0 600 0 0 700 180 0 0 0 1 0\nR0_rect: 1 0 0 0 1 0 0 0 1\n"
    "Tr_velo_to_cam: 0 -1 0 0 0 0 -1 0 1 0 0 0\n";
constexpr std::string_view kCar = "Car 0 0 0 1 2 3 4 1.5 1.8 4 2 1.7 10 0\n";

class ReadersTest : public testing::Test {
 protected:
  void Put(const std::filesystem::path& name, std::string_view content) const {
    std::filesystem::create_directories(folder_.path() / name.parent_path());
    folder_.Write(name, content);
  }
  void PutObjectFrame(std::string_view labels) const {
    Put("velodyne/000007.bin", "");
    Put("calib/000007.txt", kCalibration);
    Put("label_2/000007.txt", labels);
  }
  [[nodiscard]] std::string Refusal() const {
    try {
      ReadLabelledBoxes(folder());
    } catch (const InputError& error) {
      return error.what();
    }
    return "";
  }
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path(); }

 private:
  ScratchFolder folder_;
};

TEST_F(ReadersTest, BringsAnObjectIntoTheScansFrameAndKnowsWhereLabelsEnd) {
  PutObjectFrame("\xEF\xBB\xBF" + std::string(kCar) +
                 "DontCare -1 -1 -10 590 170 610 190 -1 -1 -1 -1000 -1000 -1000 -10\r\n");
  const LabelledFrame frame = ReadLabelledBoxes(folder()).at(0).frames.at(0);
  ASSERT_EQ(frame.boxes.size(), 1);
  EXPECT_EQ(frame.boxes[0].kind, Kind::kVehicle);
  EXPECT_TRUE(frame.boxes[0].box.centre_m.isApprox(Eigen::Vector3f(10, -2, -0.95F)));
  EXPECT_TRUE(frame.boxes[0].box.size_m.isApprox(Eigen::Vector3f(4, 1.8F, 1.5F)));
  EXPECT_FLOAT_EQ(frame.boxes[0].box.heading_rad, Radians(-90.0F));
  EXPECT_TRUE(frame.IsLabelledAt({10, -2, -1}));
  EXPECT_FALSE(frame.IsLabelledAt({50, 0, 0}));
  EXPECT_FALSE(frame.IsLabelledAt({10, 10, 0}));
  EXPECT_FALSE(frame.IsLabelledAt({-10, -2, -1}));
}

TEST_F(ReadersTest, NamesTheFileAndLineOfAMalformedLabel) {
  for (const char* line :
       {"Car 0 0", "Car 0 0 0 1 2 3 4 1,5 1.8 4 2 1.7 10 0", "Car 0 0 0 1 2 3 4 1.5 1.8 4 nan 1.7 10 0",
        "Car 0 0 0 1 2 3 4 0 1.8 4 2 1.7 10 0", "Cra 0 0 0 1 2 3 4 1.5 1.8 4 2 1.7 10 0"}) {
    PutObjectFrame(std::string(kCar) + line);
    EXPECT_THAT(Refusal(), HasSubstr("000007.txt:2: ")) << line;
  }
}

TEST_F(ReadersTest, NamesWhateverAFrameLacks) {
  for (const char* file : {"velodyne/000007.bin", "calib/000007.txt", "label_2/000007.txt"}) {
    PutObjectFrame(kCar);
    std::filesystem::remove(folder() / file);
    EXPECT_THAT(Refusal(), HasSubstr(file));
  }
}

TEST_F(ReadersTest, ReadsATrackingSequenceUnlessALabelHasNoScan) {
  Put("calib/0003.txt", kCalibration);
  Put("label_02/0003.txt", "0 5 " + std::string(kCar) + "1 5 " + std::string(kCar));
  Put("velodyne/0003/000000.bin", "");
  EXPECT_THAT(Refusal(), HasSubstr("0003.txt:2: frame 1 has no scan"));
  Put("velodyne/0003/000001.bin", "");
  EXPECT_EQ(ReadLabelledBoxes(folder() / "velodyne/0003").at(0).frames.at(1).boxes.at(0).track, 5);
}

TEST_F(ReadersTest, NamesTheLineOfAMalformedTracklet) {
  Put("calib_cam_to_cam.txt", kCalibration);
  Put("calib_velo_to_cam.txt", "R: 0 -1 0 0 0 -1 1 0 0\nT: 0 0 0\n");
  Put("tracklet_labels.xml",
      "<a><tracklets>\n<item><objectType>Car</objectType><h>1</h><w>1</w>\n<l>4,2</l></item></tracklets></"
      "a>");
  EXPECT_THAT(Refusal(), HasSubstr("tracklet_labels.xml:3: <l>"));
}

TEST_F(ReadersTest, PointLabelsMustBeAsManyAsThePoints) {
  Put("a.label", std::string_view("\x28\0\7\0", 4));
  EXPECT_THAT(ReadPointClasses(folder() / "a.label", 1), testing::ElementsAre(40));
  EXPECT_THROW(ReadPointClasses(folder() / "a.label", 2), InputError);
}

using RealReadersTest = RealDataTest;

TEST_F(RealReadersTest, NativeLabelsAgreeWithTheirTables) {
  for (const auto& [set, native] : {std::pair{"labelled/kitti_object", ""},
                                    {"labelled/kitti_raw", "2011_09_26/2011_09_26_drive_0005_sync"}}) {
    std::map<std::string, std::vector<LabelledBox>> boxes;
    for (const LabelledSequence& sequence : ReadLabelledBoxes(Data(set) / native)) {
      for (const LabelledFrame& frame : sequence.frames) boxes[frame.scan.stem()] = frame.boxes;
    }
    TextLines lines(Data(set) / "boxes.csv", kMaxLabelBytes, ',');
    for (lines.Next(); lines.Next();) {
      if (lines.words()[2] == "model-labelled") continue;
      const UprightBox listed{FiniteVector(lines, 4), FiniteVector(lines, 7), FiniteNumber(lines, 10)};
      EXPECT_EQ(
          std::erase_if(boxes[std::string(lines.words()[0])],
                        [&](const auto& read) { return IntersectionOverUnion(read.box, listed) > 0.98; }),
          1)
          << set << ':' << lines.line_number();
    }
    EXPECT_THAT(boxes, testing::Each(testing::Pair(testing::_, testing::IsEmpty())));
  }
  EXPECT_EQ(ReadLabelledBoxes(Data("labelled/pandaset_002")).at(0).frames.size(), 30);
  EXPECT_EQ(FindPointLabels(Data("labelled/semantic_kitti")).size(), 3);
}

}  // namespace
}  // namespace lookout
