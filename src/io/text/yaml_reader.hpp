#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/geometry/pose.hpp"
#include "io/text/yaml_document.hpp"

// Reads a YamlDocument strictly. Each key is spelled once, where it is read; a key that nobody asked for is
// an error. Every error is an InputError that names the file, the line and the key.
//
//   const YamlDocument document = YamlDocument::FromFile(file);
//   YamlValue(document).Map([&](YamlMap& map) {
//     map.Read("height_m", pole.height_m, 0, 100);
//     if (const auto mount = map.Find("mount")) sensor.mount = ReadMount(*mount);
//   });

namespace lookout {

class YamlMap;

// One value of a document, which must outlive it.
class YamlValue {
 public:
  explicit YamlValue(const YamlDocument& document) : YamlValue(document, document.root(), "") {}
  explicit YamlValue(YamlDocument&&) = delete;

  // Numbers are decimal and finite, and the limits are inclusive.
  [[nodiscard]] double Number(double min, double max) const;
  [[nodiscard]] std::int64_t Integer(std::int64_t min, std::int64_t max) const;
  [[nodiscard]] bool Boolean() const;
  [[nodiscard]] const std::string& Text() const;

  // A relative path in a file starts from that file's folder.
  [[nodiscard]] std::filesystem::path Path() const;

  // Of the file at Path(), or the copy of it in a stored document.
  [[nodiscard]] const std::string& FileContent(std::size_t max_bytes) const;

  // Likewise, of another file in its folder.
  [[nodiscard]] const std::string& ContentBeside(const std::string& name, std::size_t max_bytes) const;

  // Which of `names` it is.
  [[nodiscard]] std::size_t Choice(const std::vector<std::string_view>& names) const;

  // A key with nothing after it is an empty list or map.
  [[nodiscard]] std::vector<YamlValue> List(std::size_t min_items, std::size_t max_items) const;
  void Map(const std::function<void(YamlMap&)>& read) const;

  [[noreturn]] void Fail(std::string_view problem) const;

 private:
  friend class YamlMap;

  YamlValue(const YamlDocument& document, const YamlNode& node, std::string dotted_key);

  [[nodiscard]] YamlValue Child(const YamlNode& child, std::string_view name) const;
  void Expect(YamlNode::Type type, std::string_view what) const;
  [[nodiscard]] const std::string& Scalar(std::string_view what) const;

  const YamlDocument* document_;
  const YamlNode* node_;
  std::string dotted_key_;
};

class YamlMap {
 public:
  std::optional<YamlValue> Find(std::string_view key);
  YamlValue Require(std::string_view key);

  // These leave `target` as it is if the key is absent.
  template <std::floating_point T>
  void Read(std::string_view key, T& target, double min, double max) {
    if (const auto value = Find(key)) target = static_cast<T>(value->Number(min, max));
  }
  template <std::integral T>
  void Read(std::string_view key, T& target, std::int64_t min, std::int64_t max) {
    if (const auto value = Find(key)) target = static_cast<T>(value->Integer(min, max));
  }
  template <std::floating_point T>
  void ReadDegrees(std::string_view key, T& target_rad, double min_deg = -360, double max_deg = 360) {
    if (const auto value = Find(key)) target_rad = static_cast<T>(Radians(value->Number(min_deg, max_deg)));
  }
  void Read(std::string_view key, bool& target);
  void Map(std::string_view key, const std::function<void(YamlMap&)>& read);

 private:
  friend class YamlValue;

  explicit YamlMap(const YamlValue& value) : value_(value) {}

  [[nodiscard]] bool WasAskedFor(const YamlNode& entry) const;
  void RefuseUnknownKeys() const;

  const YamlValue& value_;
  std::vector<std::string> asked_for_;
};

// A map of x_m, y_m, z_m, roll_deg, pitch_deg and yaw_deg. Those that are absent are taken from `mount`.
Mount ReadMount(const YamlValue& value, Mount mount = {});

}  // namespace lookout
