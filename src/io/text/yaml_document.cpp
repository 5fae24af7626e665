#include "io/text/yaml_document.hpp"

#include <fmt/format.h>
#include <yaml-cpp/emitter.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <ranges>
#include <sstream>
#include <system_error>
#include <utility>

#include "core/base/input_error.hpp"
#include "io/host/read_file.hpp"

namespace lookout {
namespace {

// Makes YamlNodes of the parser's events, and stops it at the first thing that is not allowed.
class TreeBuilder final : public YAML::EventHandler {
 public:
  explicit TreeBuilder(YamlNode& root) : root_(root) {}

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (std::exchange(started_, true)) {
      throw YAML::Exception(mark, "stray text or a second document; the file may hold only one");
    }
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t /*anchor*/) override { Add(mark, Type::kEmpty); }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t /*anchor*/) override {
    throw YAML::Exception(mark, "aliases (*name) are not supported; write the value out");
  }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                const std::string& text) override {
    if (AwaitsKey()) {
      AddKey(mark, text);
    } else {
      Add(mark, Type::kScalar).text = text;
    }
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                       YAML::EmitterStyle::value /*style*/) override {
    Open(mark, Type::kList);
  }
  void OnSequenceEnd() override { open_.pop_back(); }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                  YAML::EmitterStyle::value /*style*/) override {
    Open(mark, Type::kMap);
  }
  void OnMapEnd() override { open_.pop_back(); }

 private:
  using Type = YamlNode::Type;

  struct OpenNode {
    YamlNode* node;
    std::map<std::string, int> key_lines{};
    bool awaits_value = false;
  };

  [[nodiscard]] bool AwaitsKey() const {
    return !open_.empty() && open_.back().node->type == Type::kMap && !open_.back().awaits_value;
  }

  void AddKey(const YAML::Mark& mark, const std::string& key) {
    OpenNode& map = open_.back();
    const auto [first, is_new] = map.key_lines.emplace(key, mark.line + 1);
    if (!is_new) {
      throw YAML::Exception(mark, fmt::format("{:.60}: repeated key, first on line {}", key, first->second));
    }
    YamlNode& entry = map.node->children.emplace_back();
    entry.key = key;
    entry.line = mark.line + 1;
    map.awaits_value = true;
  }

  YamlNode& Add(const YAML::Mark& mark, Type type) {
    if (AwaitsKey()) throw YAML::Exception(mark, "expected the name of a key; is a bracket left open?");
    YamlNode* node = &root_;
    if (!open_.empty()) {
      std::vector<YamlNode>& siblings = open_.back().node->children;
      node = std::exchange(open_.back().awaits_value, false) ? &siblings.back() : &siblings.emplace_back();
    }
    node->type = type;
    if (node->line == 0) node->line = mark.line + 1;
    return *node;
  }

  void Open(const YAML::Mark& mark, Type type) {
    if (open_.size() == kMaxYamlDepth) {
      throw YAML::Exception(mark, fmt::format("nested more than {} deep", kMaxYamlDepth));
    }
    open_.push_back({&Add(mark, type)});
  }

  YamlNode& root_;
  std::vector<OpenNode> open_;
  bool started_ = false;
};

// yaml-cpp does not take one for a line end, so a comment would swallow the rest of the file. The zero is
// UTF-16's.
bool HasBareCarriageReturn(std::string_view text) {
  return std::ranges::adjacent_find(text, [](char first, char second) {
           return first == '\r' && second != '\n' && second != '\r' && second != '\0';
         }) != text.end();
}

// The child that one part of a dotted key names, made if it is missing. Null if `parent` cannot have it.
YamlNode* Descend(YamlNode& parent, std::string_view part) {
  std::uint8_t index = 0;
  const auto [end, error] = std::from_chars(part.begin(), part.end(), index);
  const auto type = error == std::errc() && end == part.end() ? YamlNode::Type::kList : YamlNode::Type::kMap;
  if (parent.type == YamlNode::Type::kEmpty) parent.type = type;
  if (parent.type != type) return nullptr;

  if (type == YamlNode::Type::kList) {
    if (index >= parent.children.size()) {
      parent.children.resize(index + 1);
      parent.line = 0;  // If that is too many, the file is not to blame.
    }
    return &parent.children[index];
  }
  const auto found = std::ranges::find(parent.children, part, &YamlNode::key);
  if (found != parent.children.end()) return &*found;
  parent.children.emplace_back().key = part;
  return &parent.children.back();
}

void Emit(const YamlNode& node, YAML::Emitter& out) {
  if (node.type == YamlNode::Type::kEmpty) {
    out << YAML::Null;
  } else if (node.type == YamlNode::Type::kScalar) {
    out << node.text;
  } else {
    const bool is_map = node.type == YamlNode::Type::kMap;
    if (!is_map && std::ranges::count(node.children, YamlNode::Type::kMap, &YamlNode::type) == 0)
      out << YAML::Flow;
    out << (is_map ? YAML::BeginMap : YAML::BeginSeq);
    for (const YamlNode& child : node.children) {
      if (is_map) out << child.key;
      Emit(child, out);
    }
    out << (is_map ? YAML::EndMap : YAML::EndSeq);
  }
}

}  // namespace

YamlDocument::YamlDocument(const std::string& text, std::filesystem::path name) : name_(std::move(name)) {
  if (HasBareCarriageReturn(text)) {
    throw InputError(
        fmt::format("{}: a line ends in a bare CR; save it with LF or CRLF line ends", name_.string()));
  }
  try {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    TreeBuilder builder(root_);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::ParserException& error) {
    throw InputError(fmt::format(
        "{}:{}: not valid YAML ({}); check its brackets and quotes, and that it has plain spaces and no tabs",
        name_.string(), error.mark.line + 1, error.msg));
  } catch (const YAML::Exception& error) {
    throw InputError(fmt::format("{}:{}: {}", name_.string(), error.mark.line + 1, error.msg));
  }
}

YamlDocument YamlDocument::FromFile(const std::filesystem::path& file) {
  return {ReadFile(file, kMaxYamlBytes), file};
}

YamlDocument YamlDocument::FromStored(StoredYaml stored, std::filesystem::path name) {
  if (stored.text.size() > kMaxYamlBytes)
    throw InputError(name.string() + ": its configuration is too large");
  YamlDocument document(stored.text, std::move(name));
  document.files_ = std::move(stored.files);
  return document;
}

StoredYaml YamlDocument::Store() const {
  YAML::Emitter out;
  out.SetOutputCharset(YAML::EscapeNonAscii);  // A path need not be UTF-8.
  Emit(root_, out);
  return {out.c_str(), files_};
}

void YamlDocument::Set(std::string_view setting) {
  const auto refusal = [&](std::string_view why) {
    return InputError(fmt::format("--set {:.200}: {}", setting, why));
  };
  const std::size_t equals = setting.find('=');
  const std::string_view key = setting.substr(0, equals);
  if (equals == std::string_view::npos || key.empty()) throw refusal("expected dotted.key=value");
  if (std::cmp_greater_equal(std::ranges::count(key, '.'), kMaxYamlDepth)) throw refusal("too many parts");

  YamlNode* node = &root_;
  for (const auto letters : std::views::split(key, '.')) {
    const std::string_view part(letters.begin(), letters.end());
    const bool is_list = node->type == YamlNode::Type::kList;
    node = Descend(*node, part);
    if (node == nullptr) {
      throw refusal(fmt::format(fmt::runtime(is_list ? "expected an item's number, from 0, in place of '{}'"
                                                     : "there is no '{}' at that place"),
                                part));
    }
  }
  node->text = setting.substr(equals + 1);
  node->type = node->text.empty() ? YamlNode::Type::kEmpty : YamlNode::Type::kScalar;
  node->children.clear();
  node->line = 0;
  std::erase_if(files_, [&](const auto& file) { return file.first.substr(0, file.first.find('/')) == key; });
}

}  // namespace lookout
