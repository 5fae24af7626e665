#include "core/learning/learned_state.hpp"

#include "core/classification/model.hpp"
#include "core/learning/sample_format.hpp"

namespace lookout {
namespace {

constexpr ModelFormat kLearnedStateFormat{"LKTLEARN", 1, ""};

}  // namespace

std::shared_ptr<const Model> BlankModel() { return std::make_shared<Model>(Pool{}); }

PathWeights PathWeightsOf(const Model* model) {
  if (model == nullptr || model->trailer().size() != PathWeights::SizeAtCompileTime)
    return BuiltInPathWeights();
  return PathWeights::Map(model->trailer().data());
}

std::vector<float> ToTrailer(const PathWeights& weights) {
  static_assert(PathWeights::SizeAtCompileTime <= UINT8_MAX, "A model file counts its trailer in one byte.");
  return {weights.data(), weights.data() + weights.size()};
}

std::vector<std::byte> SerialiseLearnedState(const LearnedState& learned_state) {
  std::vector<std::byte> bytes;
  const std::vector<std::byte> model =
      learned_state.model ? SerialiseModel(*learned_state.model) : std::vector<std::byte>();
  AppendBytes(bytes, static_cast<std::uint32_t>(model.size()));
  bytes.insert(bytes.end(), model.begin(), model.end());
  AppendBytes(bytes, static_cast<std::uint8_t>(learned_state.sites.size()));
  for (const SiteMemory& site : learned_state.sites) {
    AppendBytes(bytes, site.site);
    AppendSamples(bytes, site.learned);
    AppendSamples(bytes, site.held_out);
  }
  return SealModel(kLearnedStateFormat, bytes);
}

LearnedState ParseLearnedState(std::span<const std::byte> bytes) {
  if (!ModelReader(bytes).Text(bytes.size()).starts_with(kLearnedStateFormat.magic))
    return {ParseModel(bytes)};
  ModelReader reader(UnsealModel(kLearnedStateFormat, bytes));
  LearnedState learned_state;
  const std::string_view model = reader.Text(reader.Read<std::uint32_t>());
  if (!model.empty()) learned_state.model = ParseModel(std::as_bytes(std::span(model)));
  const auto count = reader.Read<std::uint8_t>();
  RequireIntact(count <= Pool::kMaxExperts, "it has too many sites");
  while (learned_state.sites.size() < count) {
    learned_state.sites.push_back({reader.Read<std::uint32_t>(), ReadSamples(reader), ReadSamples(reader)});
  }
  RequireIntact(reader.left() == 0, "something follows its end");
  return learned_state;
}

}  // namespace lookout
