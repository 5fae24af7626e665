#include <gmock/gmock.h>

#include <algorithm>

#include "core/base/input_error.hpp"
#include "lab/training/sample_collection.hpp"
#include "lab/training/trainer.hpp"

namespace lookout {
namespace {

TEST(Confusion, MatchesScoresWorkedOutByHand) {
  Confusion confusion;
  for (int i = 0; i < 3; ++i) confusion.Add(Kind::kPedestrian, Kind::kPedestrian);
  for (int i = 0; i < 2; ++i) confusion.Add(Kind::kPedestrian, Kind::kUnknown);
  confusion.Add(Kind::kCyclist, Kind::kPedestrian);
  EXPECT_EQ(confusion.Count(Kind::kPedestrian), 5);
  EXPECT_DOUBLE_EQ(confusion.Precision(Kind::kPedestrian), 0.75);
  EXPECT_DOUBLE_EQ(confusion.Recall(Kind::kPedestrian), 0.6);
  EXPECT_DOUBLE_EQ(confusion.F1(Kind::kPedestrian), 2.0 / 3);
  EXPECT_EQ(confusion.F1(Kind::kVehicle), 0);
}

TEST(CollectSamples, LabelsEachClusterByWhatTheBeamsHit) {
  TrainingScene scene{
      .scene = {.objects = {{.shape = Shape::kPerson, .motion = {.x_m = 5}},
                            {.shape = Shape::kCar, .motion = {.y_m = 8}},
                            {.shape = Shape::kPole, .motion = {.x_m = -5}, .height_m = 1.7F}}},
      .beams = {},
      .azimuth_step_rad = Radians(0.2F),
      .thing_of_object = {0, 1, 2},
      .kind_of_thing = {Kind::kPedestrian, Kind::kVehicle, Kind::kUnknown}};
  for (int ring = 0; ring < 32; ++ring) {
    scene.beams.elevations_rad.push_back(Radians(static_cast<float>(ring - 20)));
  }
  const std::vector<Sample> samples = CollectSamples(scene);
  const auto top_m = [&](Kind kind) {
    const auto found = std::ranges::find(samples, kind, &Sample::kind);
    return found == samples.end() ? 0 : found->features[feature::kStature.first];
  };
  EXPECT_EQ(std::ranges::count(samples, Kind::kPedestrian, &Sample::kind), 1);
  EXPECT_EQ(std::ranges::count(samples, Kind::kVehicle, &Sample::kind), 1);
  EXPECT_NEAR(top_m(Kind::kPedestrian), 1.75, 0.15);
  EXPECT_NEAR(top_m(Kind::kVehicle), 1.48, 0.2);
  EXPECT_GT(top_m(Kind::kUnknown), 0);
}

TEST(Train, GivesTheSameBytesForTheSameSeed) {
  double done = 0;
  const auto bytes = [&](std::uint64_t seed) {
    return SerialiseModel(
        Train({.seed = seed, .scenes = 3}, {}, [&](double fraction) { done = fraction; }).model);
  };
  const auto first = bytes(1);
  EXPECT_EQ(done, 1);
  EXPECT_EQ(bytes(1), first);
  EXPECT_NE(bytes(2), first);
}

TEST(Train, RefusesDataWithOneClassOrNone) {
  const std::vector<Sample> people(50, {.kind = Kind::kPedestrian});
  for (const Method method : {Method::kForest, Method::kSvm}) {
    const auto train = [&](std::span<const Sample> samples) {
      Train({.method = method, .scenes = 0}, samples, [](double) {});
    };
    EXPECT_THAT([&] { train(people); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("one class, pedestrian")));
    EXPECT_THROW(train({}), InputError);
  }
}

TEST(Train, LearnsFromAFewLabelledSamplesByEitherMethod) {
  std::vector<Sample> samples(40);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    samples[i].kind = i % 2 == 0 ? Kind::kCyclist : Kind::kVehicle;
    samples[i].features[feature::kOutline.first] = (i % 2 == 0 ? 1.5F : 4) + 0.01F * static_cast<float>(i);
  }
  for (const Method method : {Method::kForest, Method::kSvm}) {
    const TrainingResult result = Train({.method = method, .scenes = 0}, samples, [](double) {});
    EXPECT_EQ(std::holds_alternative<Svm>(result.model.method()), method == Method::kSvm);
    EXPECT_EQ(Score(result.model, samples).F1(Kind::kCyclist), 1);
  }
}

// If this fails after a change to the features, the segmenter or the simulator, train the model anew.
TEST(BuiltInModel, NamesWhatIsInScenesThatItHasNotSeen) {
  Confusion confusion;
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    for (const Sample& sample : CollectSamples(RandomScene(seed))) {
      confusion.Add(sample.kind, Likeliest(BuiltInModel()->Predict(sample.features)));
    }
  }
  EXPECT_GT(confusion.F1(Kind::kPedestrian), 0.52);
  EXPECT_GT(confusion.F1(Kind::kVehicle), 0.65);
  EXPECT_GT(confusion.F1(Kind::kCyclist), 0.5);
  EXPECT_GT(confusion.Recall(Kind::kUnknown), 0.93);
}

}  // namespace
}  // namespace lookout
