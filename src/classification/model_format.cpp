#include <algorithm>
#include <bit>
#include <boost/crc.hpp>
#include <cmath>
#include <map>
#include <numeric>
#include <string>
#include <string_view>

#include "base/input_error.hpp"
#include "classification/model.hpp"

namespace lookout {
namespace {

static_assert(std::endian::native == std::endian::little, "Values are stored as they lie in memory.");

constexpr std::string_view kModelMagic = "LKTMODEL";
constexpr std::uint32_t kModelVersion = 1;
constexpr std::uint16_t kLeafMark = 0xFFFF;  // In place of a split's first feature.

template <typename T>
void Append(std::vector<std::byte>& bytes, const T& value) {
  for (const std::byte byte : std::as_bytes(std::span(&value, 1))) bytes.push_back(byte);
}

std::uint32_t Checksum(std::span<const std::byte> bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

void RequireIntact(bool condition, const char* fault) {
  if (!condition) throw InputError(std::string("the model is damaged: ") + fault);
}

class ModelReader {
 public:
  explicit ModelReader(std::span<const std::byte> bytes) : rest_(bytes) {}

  std::string_view Text(std::size_t size) {
    RequireIntact(size <= rest_.size(), "it is cut short");
    const std::string_view text(reinterpret_cast<const char*>(rest_.data()), size);
    rest_ = rest_.subspan(size);
    return text;
  }

  template <typename T>
  T Read() {
    std::array<char, sizeof(T)> raw{};
    std::ranges::copy(Text(sizeof(T)), raw.begin());
    return std::bit_cast<T>(raw);
  }

  [[nodiscard]] std::size_t left() const { return rest_.size(); }

 private:
  std::span<const std::byte> rest_;
};

// The part between the header and the checksum.
std::span<const std::byte> CheckedBody(std::span<const std::byte> bytes) {
  ModelReader reader(bytes);
  if (bytes.size() < kModelMagic.size() || reader.Text(kModelMagic.size()) != kModelMagic) {
    throw InputError("this is not a Lookout model; `lookout train` makes one");
  }
  const auto version = reader.Read<std::uint32_t>();
  RequireIntact(reader.left() >= sizeof(std::uint32_t), "it is cut short");
  const auto summed = bytes.first(bytes.size() - sizeof(std::uint32_t));
  RequireIntact(ModelReader(bytes.subspan(summed.size())).Read<std::uint32_t>() == Checksum(summed),
                "its checksum is wrong, so it was cut short or altered");
  if (version > kModelVersion) {
    throw InputError("the model comes from a newer release: its format is " + std::to_string(version) +
                     ", and this release reads up to " + std::to_string(kModelVersion));
  }
  RequireIntact(version > 0, "its format is 0");
  return summed.subspan(bytes.size() - reader.left());
}

// Where each feature that the file names lies in this release's Features.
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

void ReadNode(ModelReader& reader, std::span<const std::uint16_t> places, std::size_t node, Model& model) {
  const auto first = reader.Read<std::uint16_t>();
  if (first == kLeafMark) {
    const auto votes = reader.Read<Model::Votes>();
    RequireIntact(votes != Model::Votes{}, "a leaf has no votes");
    model.MakeLeaf(node, votes);
    return;
  }
  const auto second = reader.Read<std::uint16_t>();
  RequireIntact(first < places.size() && second < places.size(), "a split uses a feature with no name");
  const Split split{places[first], places[second], reader.Read<float>(), reader.Read<float>()};
  RequireIntact(std::isfinite(split.second_weight) && std::isfinite(split.threshold),
                "a split is not finite");
  model.MakeBranch(node, split);
}

}  // namespace

std::vector<std::byte> SerialiseModel(const Model& model) {
  std::vector<std::byte> bytes;
  for (const char letter : kModelMagic) Append(bytes, letter);
  Append(bytes, kModelVersion);

  // Only the features in use are named, so that the model opens wherever those exist.
  const auto nodes = model.nodes();
  std::map<std::uint16_t, std::uint16_t> stored_place;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i].below != i) stored_place.insert({{nodes[i].split.first, 0}, {nodes[i].split.second, 0}});
  }
  Append(bytes, static_cast<std::uint16_t>(stored_place.size()));
  for (std::uint16_t next = 0; auto& [index, place] : stored_place) {
    place = next++;
    const std::string name = FeatureName(index);
    Append(bytes, static_cast<std::uint8_t>(name.size()));
    for (const char letter : name) Append(bytes, letter);
  }

  // Breadth first, which leaves no need to store links: none can be wrong.
  Append(bytes, static_cast<std::uint16_t>(model.tree_count()));
  std::vector<std::uint32_t> queue(model.tree_count());
  std::iota(queue.begin(), queue.end(), 0);
  for (std::size_t i = 0; i < queue.size(); ++i) {
    const auto& [split, below] = nodes[queue[i]];
    if (below == queue[i]) {
      Append(bytes, kLeafMark);
      Append(bytes, model.votes(below));
    } else {
      Append(bytes, Split{stored_place[split.first], stored_place[split.second], split.second_weight,
                          split.threshold});
      queue.insert(queue.end(), {below, below + 1});
    }
  }
  Append(bytes, Checksum(bytes));
  return bytes;
}

std::shared_ptr<const Model> ParseModel(std::span<const std::byte> bytes) {
  ModelReader reader(CheckedBody(bytes));
  const std::vector<std::uint16_t> places = ReadFeaturePlaces(reader);
  auto model = std::make_shared<Model>(reader.Read<std::uint16_t>());
  RequireIntact(model->tree_count() > 0, "it has no trees");
  for (std::size_t node = 0; node < model->nodes().size(); ++node) ReadNode(reader, places, node, *model);
  RequireIntact(reader.left() == 0, "something follows its last tree");
  return model;
}

}  // namespace lookout
