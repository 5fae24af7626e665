#include "io/text/yaml_reader.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <numeric>
#include <utility>

#include "core/base/input_error.hpp"
#include "io/host/read_file.hpp"

namespace lookout {
namespace {

// Messages quote no more than this of what the user wrote.
constexpr std::size_t kQuotedLetters = 60;

// Levenshtein's distance, whatever the case.
std::size_t EditDistance(std::string_view written, std::string_view valid) {
  std::vector<std::size_t> row(valid.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : written.substr(0, kQuotedLetters)) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 0; i < valid.size(); ++i) {
      const std::size_t replaced = diagonal + (std::tolower(letter) == valid[i] ? 0 : 1);
      diagonal = row[i + 1];
      row[i + 1] = std::min({replaced, row[i] + 1, row[i + 1] + 1});
    }
  }
  return row.back();
}

template <typename Names>
std::string Suggestion(std::string_view written, const Names& names) {
  if (names.empty()) return "none is valid here";
  // A name that lacks only its unit is nearer than any misspelling.
  const auto nearest = std::ranges::min_element(names, {}, [&](std::string_view name) {
    return std::pair(!name.starts_with(written), EditDistance(written, name));
  });
  return fmt::format("did you mean '{}'? (valid: {})", *nearest, fmt::join(names, ", "));
}

// yaml-cpp's own conversion takes 010 for 8.
template <typename T>
T ParseWithin(const YamlValue& value, std::string_view text, std::string_view what, T min, T max) {
  const std::string_view digits = text.substr(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
  T number{};
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  if (error != std::errc() || end != digits.end() || !(number >= min && number <= max)) {
    value.Fail(fmt::format("expected {} from {} to {}, not '{:.{}}'", what, min, max, text, kQuotedLetters));
  }
  return number;
}

}  // namespace

YamlValue::YamlValue(const YamlDocument& document, const YamlNode& node, std::string dotted_key)
    : document_(&document), node_(&node), dotted_key_(std::move(dotted_key)) {}

double YamlValue::Number(double min, double max) const {
  return ParseWithin(*this, Scalar("a number"), "a number", min, max);
}

std::int64_t YamlValue::Integer(std::int64_t min, std::int64_t max) const {
  return ParseWithin(*this, Scalar("a whole number"), "a whole number", min, max);
}

bool YamlValue::Boolean() const {
  bool value = false;
  if (!YAML::convert<bool>::decode(YAML::Node(Scalar("true or false")), value)) {
    Fail(fmt::format("expected true or false, not '{:.{}}'", node_->text, kQuotedLetters));
  }
  return value;
}

const std::string& YamlValue::Text() const { return Scalar("a value"); }

std::filesystem::path YamlValue::Path() const {
  const std::string& text = Scalar("a path");
  if (text.empty() || text.starts_with('~') || text.starts_with('$')) {
    Fail("expected a path, written out: ~ and $ are not expanded");
  }
  return node_->line == 0 ? std::filesystem::path(text) : document_->name().parent_path() / text;
}

const std::string& YamlValue::FileContent(std::size_t max_bytes) const {
  auto& files = document_->files_;
  if (!files.contains(dotted_key_)) files.emplace(dotted_key_, ReadFile(Path(), max_bytes));
  return files.at(dotted_key_);
}

const std::string& YamlValue::ContentBeside(const std::string& name, std::size_t max_bytes) const {
  auto& files = document_->files_;
  const std::string key = dotted_key_ + "/" + name;
  if (!files.contains(key)) files.emplace(key, ReadFile(Path().replace_filename(name), max_bytes));
  return files.at(key);
}

std::size_t YamlValue::Choice(const std::vector<std::string_view>& names) const {
  const auto found = std::ranges::find(names, Text());
  if (found == names.end()) {
    Fail(fmt::format("unknown value '{:.{}}'; {}", Text(), kQuotedLetters, Suggestion(Text(), names)));
  }
  return found - names.begin();
}

std::vector<YamlValue> YamlValue::List(std::size_t min_items, std::size_t max_items) const {
  if (node_->type != YamlNode::Type::kEmpty) Expect(YamlNode::Type::kList, "a list");
  const std::size_t count = node_->children.size();
  if (count < min_items || count > max_items) {
    Fail(min_items == max_items
             ? fmt::format("expected {} items, not {}", min_items, count)
             : fmt::format("expected {} to {} items, not {}", min_items, max_items, count));
  }
  std::vector<YamlValue> items;
  items.reserve(count);
  for (const YamlNode& item : node_->children) items.push_back(Child(item, std::to_string(items.size())));
  return items;
}

void YamlValue::Map(const std::function<void(YamlMap&)>& read) const {
  if (node_->type != YamlNode::Type::kEmpty) Expect(YamlNode::Type::kMap, "entries of the form 'key: value'");
  YamlMap map(*this);
  read(map);
  map.RefuseUnknownKeys();
}

void YamlValue::Fail(std::string_view problem) const {
  const std::string place =
      node_->line == 0 ? "--set" : fmt::format("{}:{}:", document_->name().string(), node_->line);
  throw InputError(dotted_key_.empty() ? fmt::format("{} {}", place, problem)
                                       : fmt::format("{} {}: {}", place, dotted_key_, problem));
}

YamlValue YamlValue::Child(const YamlNode& child, std::string_view name) const {
  return {*document_, child,
          fmt::format("{}{}{:.{}}", dotted_key_, dotted_key_.empty() ? "" : ".", name, kQuotedLetters)};
}

void YamlValue::Expect(YamlNode::Type type, std::string_view what) const {
  if (node_->type == type) return;
  switch (node_->type) {
    case YamlNode::Type::kEmpty:
      Fail(fmt::format("expected {}, but it is empty", what));
    case YamlNode::Type::kScalar:
      Fail(fmt::format("expected {}, not '{:.{}}'", what, node_->text, kQuotedLetters));
    case YamlNode::Type::kList:
      Fail(fmt::format("expected {}, not a list", what));
    case YamlNode::Type::kMap:
      Fail(fmt::format("expected {}, not keys", what));
  }
}

const std::string& YamlValue::Scalar(std::string_view what) const {
  Expect(YamlNode::Type::kScalar, what);
  return node_->text;
}

std::optional<YamlValue> YamlMap::Find(std::string_view key) {
  if (std::ranges::count(asked_for_, key) == 0) asked_for_.emplace_back(key);
  const std::vector<YamlNode>& entries = value_.node_->children;
  const auto found = std::ranges::find(entries, key, &YamlNode::key);
  if (found == entries.end()) return std::nullopt;
  return value_.Child(*found, key);
}

YamlValue YamlMap::Require(std::string_view key) {
  if (auto value = Find(key)) return *std::move(value);
  constexpr std::size_t kSlipOfThePen = 2;
  for (const YamlNode& entry : value_.node_->children) {
    if (!WasAskedFor(entry) && EditDistance(entry.key, key) <= kSlipOfThePen) {
      value_.Child(entry, entry.key).Fail(fmt::format("'{0}' is missing; did you mean '{0}'?", key));
    }
  }
  value_.Fail(fmt::format("'{}' is missing", key));
}

void YamlMap::Read(std::string_view key, bool& target) {
  if (const auto value = Find(key)) target = value->Boolean();
}

void YamlMap::Map(std::string_view key, const std::function<void(YamlMap&)>& read) {
  if (const auto value = Find(key)) value->Map(read);
}

bool YamlMap::WasAskedFor(const YamlNode& entry) const {
  return std::ranges::count(asked_for_, entry.key) != 0;
}

void YamlMap::RefuseUnknownKeys() const {
  for (const YamlNode& entry : value_.node_->children) {
    if (WasAskedFor(entry)) continue;
    value_.Child(entry, entry.key).Fail("unknown key; " + Suggestion(entry.key, asked_for_));
  }
}

Mount ReadMount(const YamlValue& value, Mount mount) {
  constexpr double kFarthestM = 100;
  value.Map([&](YamlMap& map) {
    map.Read("x_m", mount.position_m.x(), -kFarthestM, kFarthestM);
    map.Read("y_m", mount.position_m.y(), -kFarthestM, kFarthestM);
    map.Read("z_m", mount.position_m.z(), -kFarthestM, kFarthestM);
    map.ReadDegrees("roll_deg", mount.roll_rad);
    map.ReadDegrees("pitch_deg", mount.pitch_rad);
    map.ReadDegrees("yaw_deg", mount.yaw_rad);
  });
  return mount;
}

}  // namespace lookout
