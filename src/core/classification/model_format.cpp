#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

#include "core/base/input_error.hpp"
#include "core/base/model_bytes.hpp"
#include "core/classification/feature_names.hpp"
#include "core/classification/model.hpp"

namespace lookout {
namespace {

constexpr ModelFormat kClassifierFormat{"LKTMODEL", 1,
                                        "this is not a Lookout model; `lookout train` makes one"};
constexpr char kForestMark = 'F';
constexpr char kSvmMark = 'S';
constexpr char kPoolMark = 'P';
constexpr char kNothingMark = '-';
constexpr std::uint16_t kLeafMark = 0xFFFF;  // In place of a split's first feature.

void ReadNode(ModelReader& reader, std::span<const std::uint16_t> places, std::size_t node, Forest& forest) {
  const auto first = reader.Read<std::uint16_t>();
  if (first == kLeafMark) {
    const auto votes = reader.Read<Forest::Votes>();
    RequireIntact(votes != Forest::Votes{}, "a leaf has no votes");
    forest.MakeLeaf(node, votes);
    return;
  }
  const auto second = reader.Read<std::uint16_t>();
  RequireIntact(first < places.size() && second < places.size(), "a split uses a feature with no name");
  const Split split{places[first], places[second], reader.Read<float>(), reader.Read<float>()};
  RequireIntact(std::isfinite(split.second_weight) && std::isfinite(split.threshold),
                "a split is not finite");
  forest.MakeBranch(node, split);
}

Forest ReadForest(ModelReader& reader) {
  const std::vector<std::uint16_t> places = ReadFeaturePlaces(reader);
  Forest forest(reader.Read<std::uint16_t>());
  RequireIntact(forest.tree_count() > 0, "it has no trees");
  for (std::size_t node = 0; node < forest.nodes().size(); ++node) ReadNode(reader, places, node, forest);
  return forest;
}

Svm ReadSvm(ModelReader& reader) {
  Svm::Parameters parameters;
  for (const std::uint16_t place : ReadFeaturePlaces(reader)) {
    parameters.inputs.push_back({place, reader.ReadNumber(), reader.ReadNumber()});
  }
  RequireIntact(parameters.inputs.size() <= kFeatureCount, "it names a feature twice");
  parameters.gamma = reader.ReadNumber();
  RequireIntact(parameters.gamma > 0, "its gamma is not positive");
  parameters.contests.resize(reader.Read<std::uint8_t>());
  RequireIntact(!parameters.contests.empty() && parameters.contests.size() <= Svm::kMaxContests,
                "it has no pairs of kinds, or too many");
  for (Svm::Contest& contest : parameters.contests) {
    contest = {reader.Read<Kind>(), reader.Read<Kind>(), reader.ReadNumber(), reader.ReadNumber(),
               reader.ReadNumber()};
    RequireIntact(contest.first != contest.second &&
                      static_cast<std::size_t>(std::max(contest.first, contest.second)) < kKindCount,
                  "a pair is not of two kinds");
  }
  const auto vector_count = reader.Read<std::uint32_t>();
  Svm svm(std::move(parameters));
  std::vector<float> row(svm.row_size());
  for (std::uint32_t i = 0; i < vector_count; ++i) {
    std::ranges::generate(row, [&] { return reader.ReadNumber(); });
    svm.AddSupportVector(row);
  }
  return svm;
}

Model ReadMethod(ModelReader& reader, char mark) {
  RequireIntact(mark == kForestMark || mark == kSvmMark, "its method is unknown");
  return mark == kForestMark ? Model(ReadForest(reader)) : Model(ReadSvm(reader));
}

Expert ReadExpert(ModelReader& reader) {
  const auto read_share = [&] {
    const float share = reader.ReadNumber();
    RequireIntact(share >= 0 && share <= 1, "an expert's weight is out of range");
    return share;
  };
  Expert expert;
  expert.site = reader.Read<std::uint32_t>();
  expert.model = std::make_shared<Model>(ReadMethod(reader, reader.Read<char>()));
  RequireIntact(reader.Read<char>() == kForestMark, "an expert has no forest of what it knows");
  expert.familiarity = std::make_shared<Forest>(ReadForest(reader));
  expert.least_familiarity = read_share();
  std::ranges::generate(expert.weights, read_share);
  std::ranges::generate(expert.base_weights, read_share);
  return expert;
}

std::vector<float> ReadTrailer(ModelReader& reader) {
  if (reader.left() == 0) return {};
  std::vector<float> trailer(reader.Read<std::uint8_t>());
  RequireIntact(!trailer.empty(), "something follows its end");
  for (float& number : trailer) number = reader.ReadNumber();
  return trailer;
}

Model ReadPool(ModelReader& reader) {
  Pool pool;
  if (const auto mark = reader.Read<char>(); mark != kNothingMark)
    pool.base = std::make_shared<Model>(ReadMethod(reader, mark));
  const auto count = reader.Read<std::uint8_t>();
  RequireIntact(count <= Pool::kMaxExperts, "it has too many experts");
  while (pool.experts.size() < count) pool.experts.push_back(ReadExpert(reader));
  return {std::move(pool), ReadTrailer(reader)};
}

void AppendMethod(std::vector<std::byte>& bytes, const Forest& forest) {
  const auto nodes = forest.nodes();
  const std::vector<std::uint16_t> features = forest.FeaturesInUse();
  const auto stored = [&](std::uint16_t index) {
    return static_cast<std::uint16_t>(std::ranges::lower_bound(features, index) - features.begin());
  };
  AppendBytes(bytes, kForestMark);
  AppendFeatureNames(bytes, features);

  // Breadth first, which leaves no need to store links: none can be wrong.
  AppendBytes(bytes, static_cast<std::uint16_t>(forest.tree_count()));
  std::vector<std::uint32_t> queue(forest.tree_count());
  std::iota(queue.begin(), queue.end(), 0);
  for (std::size_t i = 0; i < queue.size(); ++i) {
    const auto& [split, below] = nodes[queue[i]];
    if (below == queue[i]) {
      AppendBytes(bytes, kLeafMark);
      AppendBytes(bytes, forest.votes(below));
    } else {
      AppendBytes(bytes,
                  Split{stored(split.first), stored(split.second), split.second_weight, split.threshold});
      queue.insert(queue.end(), {below, below + 1});
    }
  }
}

void AppendMethod(std::vector<std::byte>& bytes, const Svm& svm) {
  const auto& [inputs, gamma, contests] = svm.parameters();
  AppendBytes(bytes, kSvmMark);
  AppendFeatureNames(bytes, svm.FeaturesInUse());
  for (const Svm::Input& input : inputs) AppendBytes(bytes, std::array{input.centre, input.scale});
  AppendBytes(bytes, gamma);
  AppendBytes(bytes, static_cast<std::uint8_t>(contests.size()));
  for (const Svm::Contest& contest : contests) {
    AppendBytes(bytes, std::array{contest.first, contest.second});
    AppendBytes(bytes, std::array{contest.bias, contest.platt_slope, contest.platt_offset});
  }
  AppendBytes(bytes, static_cast<std::uint32_t>(svm.vector_count()));
  for (std::size_t i = 0; i < svm.vector_count(); ++i) {
    for (const float value : svm.SupportVector(i)) AppendBytes(bytes, value);
  }
}

void AppendModel(std::vector<std::byte>& bytes, const Model& model);

void AppendMethod(std::vector<std::byte>& bytes, const Pool& pool) {
  AppendBytes(bytes, kPoolMark);
  if (pool.base) {
    AppendModel(bytes, *pool.base);
  } else {
    AppendBytes(bytes, kNothingMark);
  }
  AppendBytes(bytes, static_cast<std::uint8_t>(pool.experts.size()));
  for (const Expert& expert : pool.experts) {
    AppendBytes(bytes, expert.site);
    AppendModel(bytes, *expert.model);
    AppendMethod(bytes, *expert.familiarity);
    AppendBytes(bytes, expert.least_familiarity);
    AppendBytes(bytes, expert.weights);
    AppendBytes(bytes, expert.base_weights);
  }
}

void AppendTrailer(std::vector<std::byte>& bytes, std::span<const float> trailer) {
  if (trailer.empty()) return;
  AppendBytes(bytes, static_cast<std::uint8_t>(trailer.size()));
  for (const float number : trailer) AppendBytes(bytes, number);
}

void AppendModel(std::vector<std::byte>& bytes, const Model& model) {
  std::visit([&](const auto& method) { AppendMethod(bytes, method); }, model.method());
}

}  // namespace

std::vector<std::byte> SerialiseModel(const Model& model) {
  std::vector<std::byte> bytes;
  AppendModel(bytes, model);
  AppendTrailer(bytes, model.trailer());
  return SealModel(kClassifierFormat, bytes);
}

std::shared_ptr<const Model> ParseModel(std::span<const std::byte> bytes) {
  ModelReader reader(UnsealModel(kClassifierFormat, bytes));
  const auto mark = reader.Read<char>();
  auto model = std::make_shared<Model>(mark == kPoolMark ? ReadPool(reader) : ReadMethod(reader, mark));
  RequireIntact(reader.left() == 0, "something follows its end");
  return model;
}

}  // namespace lookout
