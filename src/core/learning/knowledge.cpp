#include "core/learning/knowledge.hpp"

#include "core/classification/model.hpp"
#include "core/learning/sample_format.hpp"

namespace lookout {
namespace {

constexpr ModelFormat kKnowledgeFormat{"LKTLEARN", 1, ""};

}  // namespace

std::shared_ptr<const Model> BlankModel() { return std::make_shared<Model>(Pool{}); }

PathWeights PathWeightsOf(const Model* model) {
  const Pool* const pool = model != nullptr ? std::get_if<Pool>(&model->method()) : nullptr;
  if (pool == nullptr || pool->path_weights.size() != PathWeights::SizeAtCompileTime)
    return BuiltInPathWeights();
  return PathWeights::Map(pool->path_weights.data());
}

std::vector<std::byte> SerialiseKnowledge(const Knowledge& knowledge) {
  std::vector<std::byte> bytes;
  const std::vector<std::byte> model =
      knowledge.model ? SerialiseModel(*knowledge.model) : std::vector<std::byte>();
  AppendBytes(bytes, static_cast<std::uint32_t>(model.size()));
  bytes.insert(bytes.end(), model.begin(), model.end());
  AppendBytes(bytes, static_cast<std::uint8_t>(knowledge.sites.size()));
  for (const SiteMemory& site : knowledge.sites) {
    AppendBytes(bytes, site.site);
    AppendSamples(bytes, site.learned);
    AppendSamples(bytes, site.held_out);
  }
  return SealModel(kKnowledgeFormat, bytes);
}

Knowledge ParseKnowledge(std::span<const std::byte> bytes) {
  if (!ModelReader(bytes).Text(bytes.size()).starts_with(kKnowledgeFormat.magic)) return {ParseModel(bytes)};
  ModelReader reader(UnsealModel(kKnowledgeFormat, bytes));
  Knowledge knowledge;
  const std::string_view model = reader.Text(reader.Read<std::uint32_t>());
  if (!model.empty()) knowledge.model = ParseModel(std::as_bytes(std::span(model)));
  const auto count = reader.Read<std::uint8_t>();
  RequireIntact(count <= Pool::kMaxExperts, "it has too many sites");
  while (knowledge.sites.size() < count) {
    knowledge.sites.push_back({reader.Read<std::uint32_t>(), ReadSamples(reader), ReadSamples(reader)});
  }
  RequireIntact(reader.left() == 0, "something follows its end");
  return knowledge;
}

}  // namespace lookout
