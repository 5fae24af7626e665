#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace lookout {

constexpr std::size_t kMaxYamlBytes = 1 << 20;
constexpr std::size_t kMaxYamlDepth = 16;

// A value as it was written. Unlike yaml-cpp's own nodes, it knows whether a file or a setting gave it.
struct YamlNode {
  enum class Type : std::uint8_t { kEmpty, kScalar, kList, kMap };

  Type type = Type::kEmpty;
  std::string key;  // Within a map.
  std::string text;
  std::vector<YamlNode> children;
  int line = 0;  // From 1; 0 if it is not from the file.
};

// A document that stands alone: its text with the settings applied, and by dotted key the files that it
// names.
struct StoredYaml {
  std::string text;
  std::map<std::string, std::string> files;
};

// One YAML file, with any settings laid over it. YamlValue reads it. Everything here throws InputError.
class YamlDocument {
 public:
  // An empty one.
  YamlDocument() = default;

  // Refuses nesting past kMaxYamlDepth, aliases, repeated keys and a second document. `name` stands for the
  // text in messages.
  YamlDocument(const std::string& text, std::filesystem::path name);

  // Also refuses a file larger than kMaxYamlBytes.
  static YamlDocument FromFile(const std::filesystem::path& file);

  static YamlDocument FromStored(StoredYaml stored, std::filesystem::path name);

  // With the files that have been read through it.
  [[nodiscard]] StoredYaml Store() const;

  // Takes `dotted.key=value`, where a number picks an item of a list. The value is plain text, not YAML.
  void Set(std::string_view setting);

  [[nodiscard]] const YamlNode& root() const { return root_; }
  [[nodiscard]] const std::filesystem::path& name() const { return name_; }

 private:
  friend class YamlValue;

  std::filesystem::path name_;
  YamlNode root_;
  mutable std::map<std::string, std::string> files_;  // Each is read once.
};

}  // namespace lookout
