#include "core/classification/feature_names.hpp"

#include <map>
#include <string>

#include "core/base/input_error.hpp"
#include "core/classification/features.hpp"

namespace lookout {

void AppendFeatureNames(std::vector<std::byte>& bytes, std::span<const std::uint16_t> features) {
  AppendBytes(bytes, static_cast<std::uint16_t>(features.size()));
  for (const std::uint16_t index : features) {
    const std::string name = FeatureName(index);
    AppendBytes(bytes, static_cast<std::uint8_t>(name.size()));
    for (const char letter : name) AppendBytes(bytes, letter);
  }
}

std::vector<std::uint16_t> ReadFeaturePlaces(ModelReader& reader) {
  std::map<std::string, std::uint16_t> known;
  for (std::size_t i = 0; i < kFeatureCount; ++i) known.emplace(FeatureName(i), i);

  std::vector<std::uint16_t> places(reader.Read<std::uint16_t>());
  for (std::uint16_t& place : places) {
    const std::string name(reader.Text(reader.Read<std::uint8_t>()));
    const auto found = known.find(name);
    if (found == known.end()) {
      throw InputError("the model needs the feature '" + name + "', which this release does not have");
    }
    place = found->second;
  }
  return places;
}

}  // namespace lookout
