#include "io/recordings/record/learning_message.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <set>

#include "core/base/input_error.hpp"
#include "io/recordings/capture/recording.hpp"
#include "io/recordings/record/recording_writer.hpp"
#include "support/scratch_folder.hpp"
#include "support/test_models.hpp"

namespace lookout {
namespace {

std::shared_ptr<const Model> BuiltInWithExpertOn(Kind kind) {
  const auto model = ModelThatSays(kind);
  const auto familiarity = std::make_shared<Forest>(std::get<Forest>(model->method()));
  return std::make_shared<Model>(Pool{BuiltInModel(), {{.model = model, .familiarity = familiarity}}});
}

TEST(RecordedLearning, OnlyWhatChangesInAModelTakesRoom) {
  const LearningStatus status{
      {1, 2}, LearningState::kResting, SavingState::kFailed, true, {true, false, 3, 4, 5, 6}};
  LearningEncoder encoder;
  LearningDecoder decoder;
  v1::RecordedLearning message;
  const auto bytes_for = [&](const std::shared_ptr<const Model>& model) {
    message = encoder.Encode({model, status});
    const LearningUpdate again = decoder.Decode(message, {});
    EXPECT_EQ(again.status, status);
    EXPECT_TRUE(SerialiseModel(*again.model) == SerialiseModel(*model));
    return message.model_patch().size();
  };
  EXPECT_LT(bytes_for(BuiltInModel()), 20);
  EXPECT_EQ(bytes_for(BuiltInModel()), 0);
  EXPECT_GT(bytes_for(BuiltInWithExpertOn(Kind::kCyclist)), 100'000);
  EXPECT_LT(bytes_for(BuiltInWithExpertOn(Kind::kVehicle)), 2'000);
  EXPECT_THROW(LearningDecoder().Decode(message, {}), InputError);
  EXPECT_THROW(LearningDecoder().Decode({}, {}), InputError);
}

TEST(RecordedLearning, EachRotatedFileKnowsTheModelInUse) {
  constexpr std::uint8_t kSwaps = 250;
  const auto model_of = [](std::uint32_t generation) { return ModelThatSays(Kind::kCyclist, generation); };
  const ScratchFolder folder;
  // A field that no reader knows pads the swaps to a third of the cap. That makes several files and deletes
  // none, whatever the schemas in each take.
  constexpr std::size_t kCapBytes = 8'000'000;
  constexpr int kUnknownField = 1000;
  std::string padding(kCapBytes / 3 / kSwaps, '\0');
  std::ranges::generate(padding,
                        [random = std::minstd_rand()]() mutable { return static_cast<char>(random()); });
  RecordingWriter writer({.path = folder.path(), .max_bytes = kCapBytes}, {}, {});
  for (std::uint32_t generation = 1; generation <= kSwaps; ++generation) {
    v1::RecordedInput input;
    input.set_number(generation - 1);
    v1::RecordedInput::GetReflection()->MutableUnknownFields(&input)->AddLengthDelimited(kUnknownField,
                                                                                         padding);
    writer.Write(input, {model_of(generation), {.model = {generation}}});
  }
  writer.Close();

  Config config;
  config.uses_recorded_models = true;
  std::set<std::filesystem::path> inputs{std::filesystem::directory_iterator(folder.path()), {}};
  EXPECT_GT(inputs.size(), 1);
  inputs.insert(folder.path());
  std::set<std::uint32_t> generations;
  for (const std::filesystem::path& path : inputs) {
    const auto recording = OpenRecording(path, config);
    while (const auto input = recording->Next()) {
      const auto& update = std::get<LearningUpdate>(*input);
      const std::uint32_t generation = update.status.model.generation;
      generations.insert(generation);
      if (generation == 0) continue;
      ASSERT_EQ(SerialiseModel(*update.model), SerialiseModel(*model_of(generation)));
    }
  }
  EXPECT_EQ(generations.size(), kSwaps + 1);
}

}  // namespace
}  // namespace lookout
