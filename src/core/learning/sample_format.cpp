#include "core/learning/sample_format.hpp"

#include <Eigen/Core>
#include <cmath>

#include "core/classification/feature_names.hpp"
#include "core/learning/shape_groups.hpp"

namespace lookout {
namespace {

constexpr ModelFormat kSampleFormat{"LKTSAMPL", 1, "this is not a file of Lookout's samples"};
constexpr std::uint32_t kMostStoredSamples = 10'000;
constexpr float kLargestHalf = 65504;

}  // namespace

void AppendSamples(std::vector<std::byte>& bytes, std::span<const Sample> samples) {
  std::vector<std::uint16_t> features;
  for (std::uint16_t index = 0; index < kFeatureCount; ++index) {
    if (ShapeGroupSet()[GroupOfFeature(index).first]) features.push_back(index);
  }
  AppendFeatureNames(bytes, features);
  AppendBytes(bytes, static_cast<std::uint32_t>(samples.size()));
  for (const Sample& sample : samples) {
    AppendBytes(bytes, sample.kind);
    for (const std::uint16_t index : features) {
      AppendBytes(bytes, Eigen::half(std::clamp(sample.features[index], -kLargestHalf, kLargestHalf)).x);
    }
  }
}

std::vector<Sample> ReadSamples(ModelReader& reader) {
  const std::vector<std::uint16_t> places = ReadFeaturePlaces(reader);
  const auto count = reader.Read<std::uint32_t>();
  RequireIntact(count <= kMostStoredSamples && count * (1 + 2 * places.size()) <= reader.left(),
                "it has too many samples");
  std::vector<Sample> samples(count);
  for (Sample& sample : samples) {
    sample.kind = reader.Read<Kind>();
    RequireIntact(static_cast<std::size_t>(sample.kind) < kKindCount, "a sample is of no kind");
    for (const std::uint16_t place : places) {
      sample.features[place] =
          static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(reader.Read<std::uint16_t>()));
      RequireIntact(std::isfinite(sample.features[place]), "a sample is not finite");
    }
  }
  return samples;
}

std::vector<std::byte> SerialiseSamples(std::span<const Sample> samples) {
  std::vector<std::byte> bytes;
  AppendSamples(bytes, samples);
  return SealModel(kSampleFormat, bytes);
}

std::vector<Sample> ParseSamples(std::span<const std::byte> bytes) {
  ModelReader reader(UnsealModel(kSampleFormat, bytes));
  return ReadSamples(reader);
}

}  // namespace lookout
