#include <algorithm>
#include <cmath>

#include "core/base/model_bytes.hpp"
#include "core/camera/smoke_features.hpp"
#include "core/camera/smoke_model.hpp"
#include "core/learning/learned_state.hpp"
#include "core/learning/sample_format.hpp"
#include "fuzz/target.hpp"
#include "support/test_models.hpp"

namespace lookout {
namespace {

// What is varied is the file without its checksum, which is then made right.
FuzzedForm Resealed(const std::vector<std::byte>& file, void (*read)(std::span<const std::byte>)) {
  constexpr std::size_t kMarkBytes = 8;
  constexpr std::size_t kBodyOffset = kMarkBytes + sizeof(std::uint32_t);
  const std::string_view seed = AsText(file).substr(0, file.size() - sizeof(std::uint32_t));
  return {std::string(seed), [read](std::string_view bytes) {
            ModelReader reader(BytesOf(bytes));
            const ModelFormat format{reader.Text(kMarkBytes), reader.Read<std::uint32_t>(), ""};
            read(SealModel(format, BytesOf(bytes.substr(kBodyOffset))));
          }};
}

void UseLearnedState(std::span<const std::byte> file) {
  const LearnedState learned_state = ParseLearnedState(file);
  const std::vector<std::byte> saved = SerialiseLearnedState(learned_state);
  Promise(SerialiseLearnedState(ParseLearnedState(saved)) == saved, "what is saved comes back the same");
  if (!learned_state.model) return;
  for (const float value : {0.F, 1.7F, -1000.F}) {
    Features features{};
    features.fill(value);
    Promise(std::ranges::all_of(learned_state.model->Predict(features),
                                [](float probability) { return probability >= 0 && probability < 1.001F; }),
            "a model gives probabilities");
  }
}

Forest SmallForest() {
  Forest forest(2);
  const std::uint32_t below = forest.MakeBranch(0, {.first = 1, .second = 2, .threshold = 1});
  for (const std::uint32_t leaf : {1U, below, below + 1}) forest.MakeLeaf(leaf, {50, 205, 0, 0});
  return forest;
}

Svm SmallSvm() {
  Svm svm({.inputs = {{.feature = 1, .scale = 1}},
           .gamma = 1,
           .contests = {{.first = Kind::kPedestrian, .platt_slope = -1},
                        {.first = Kind::kVehicle, .platt_slope = -1},
                        {.first = Kind::kPedestrian, .second = Kind::kVehicle, .platt_slope = -1}}});
  svm.AddSupportVector(std::array{0.5F, 2.F, -1.F, 1.F});
  return svm;
}

NeighbourVote SmallVote(Eigen::Index feature_count) {
  return {Eigen::ArrayXXf::Ones(NeighbourVote::kNeighbours, feature_count), 10};
}

}  // namespace

FuzzedForms ModelForms() {
  const auto forest = std::make_shared<Model>(SmallForest());
  const auto svm = std::make_shared<Model>(SmallSvm());
  const Pool pool{forest,
                  {{.site = 1, .model = svm, .familiarity = std::make_shared<Forest>(SmallForest())}}};
  const std::vector<Sample> samples{{.kind = Kind::kPedestrian}};
  return {Resealed(SerialiseModel(*forest), UseLearnedState),
          Resealed(SerialiseModel(*svm), UseLearnedState),
          Resealed(SerialiseModel(Model(pool)), UseLearnedState),
          Resealed(SerialiseLearnedState({forest, {{1, samples, samples}}}), UseLearnedState),
          Resealed(SerialiseSamples(samples), [](auto file) { ParseSamples(file); }),
          Resealed(SerialiseSmokeModel({SmallVote(TileFeatures::SizeAtCompileTime),
                                        SmallVote(StripFeatures::SizeAtCompileTime)}),
                   [](auto file) { ParseSmokeModel(file); })};
}

}  // namespace lookout
