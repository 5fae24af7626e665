#include "lab/training/labelled_data.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "lab/simulation/simulated_lidar.hpp"
#include "lab/training/trainer.hpp"
#include "support/real_data.hpp"
#include "support/scratch_folder.hpp"

namespace lookout {
namespace {

template <typename Value>
std::string_view BytesOf(const std::vector<Value>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

// An adult, a child and a post, with SemanticKITTI's classes and with boxes.
void WriteYard(const ScratchFolder& folder, const std::filesystem::path& sequence, int scans) {
  BeamLayout beams;
  for (int ring = 0; ring < 32; ++ring)
    beams.elevations_rad.push_back(Radians(static_cast<float>(ring - 20)));
  const SimulatedCloud cloud =
      CastTurn({.objects = {{.shape = Shape::kPerson, .motion = {.x_m = 5}},
                            {.shape = Shape::kPerson, .motion = {.y_m = 5}, .height_m = 1.2F},
                            {.shape = Shape::kPole, .motion = {.x_m = -5}, .height_m = 1.7F}}},
               beams, Radians(0.4F));
  std::vector<std::uint32_t> classes;
  classes.reserve(cloud.hits.size());
  for (const ObjectId hit : cloud.hits) classes.push_back(hit < 0 ? 40 : hit == 2 ? 80 : 30);
  for (const char* part : {"velodyne", "labels"})
    std::filesystem::create_directories(folder.path() / sequence / part);
  std::string table = "frame,track,source_class,class,x,y,z,l,w,h,yaw,points\n";
  std::string times;
  for (int scan = 0; scan < scans; ++scan) {
    const std::string number = std::to_string(scan);
    folder.Write(sequence / "velodyne" / (number + ".bin"), BytesOf(cloud.points));
    folder.Write(sequence / "labels" / (number + ".label"), BytesOf(classes));
    times += number + "\n";
    table += number + ",adult,person,pedestrian,5,0,0,0.6,0.6,2,0,99\n";
    table += number + ",child,person,pedestrian,0,5,0,0.6,0.6,2,0,99\n";
  }
  folder.Write(sequence / "boxes.csv", table);
  folder.Write(sequence / "times.txt", times);
}

std::vector<float> TopsOf(Kind kind, const std::vector<Sample>& samples) {
  std::vector<float> tops_m;
  for (const Sample& sample : samples) {
    if (sample.kind == kind) tops_m.push_back(sample.features[feature::kStature.first]);
  }
  return tops_m;
}

TEST(LabelledData, KeepsAllSightingsOfATrackOnOneSide) {
  const ScratchFolder folder;
  WriteYard(folder, "a", 5);
  const LabelledData data = ReadDataWithBoxes(folder.path() / "a");
  const std::vector<float> learned_m = TopsOf(Kind::kPedestrian, data.to_learn);
  ASSERT_EQ(learned_m.size(), 5);
  EXPECT_THAT(learned_m, testing::Each(testing::FloatNear(learned_m[0], 0.01F)));
  EXPECT_THAT(TopsOf(Kind::kPedestrian, data.held_out),
              testing::AllOf(testing::SizeIs(5),
                             testing::Each(testing::Not(testing::FloatNear(learned_m[0], 0.3F)))));
  EXPECT_EQ(TopsOf(Kind::kUnknown, data.to_learn).size(), 4);
  EXPECT_EQ(TopsOf(Kind::kUnknown, data.held_out).size(), 1);
}

TEST(LabelledData, HoldsOutOnlyWholeSequencesOfPointClasses) {
  const ScratchFolder folder;
  WriteYard(folder, "a", 2);
  EXPECT_THAT(ReadDataWithPointClasses(folder.path(), ClassSet::kSemanticKitti).held_out, testing::IsEmpty());
  WriteYard(folder, "b", 1);
  const LabelledData data = ReadDataWithPointClasses(folder.path(), ClassSet::kSemanticKitti);
  EXPECT_EQ(TopsOf(Kind::kPedestrian, data.to_learn).size(), 4);
  EXPECT_EQ(TopsOf(Kind::kPedestrian, data.held_out).size(), 2);
  EXPECT_EQ(TopsOf(Kind::kUnknown, data.held_out).size(), 1);
}

using RealLabels = RealDataTest;

TEST_F(RealLabels, TheBuiltInModelNamesKittisPeopleAndCars) {
  LabelledData data = ReadDataWithBoxes(Data("labelled/kitti_object"));
  EXPECT_GT(data.to_learn.size(), 2 * data.held_out.size());
  data.HoldOutAll();
  const Confusion scores = Score(*BuiltInModel(), data.held_out);
  EXPECT_GT(scores.F1(Kind::kPedestrian), 0.6);
  EXPECT_GT(scores.F1(Kind::kVehicle), 0.6);
}

}  // namespace
}  // namespace lookout
