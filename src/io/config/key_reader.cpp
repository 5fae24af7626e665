#include "io/config/key_reader.hpp"

namespace lookout {
namespace {

// A key in the configuration would end up in messages and recordings.
std::filesystem::path ReadKeyPath(const YamlValue& value) {
  constexpr std::size_t kKeyLetters = 40;
  const std::string& text = value.Text();
  const bool looks_like_key = text.size() == kKeyLetters &&
                              text.find_first_of(":+=^!*?&<>()[]{}@%$#") != std::string::npos &&
                              text.find(".key") == std::string::npos;
  if (looks_like_key) value.Fail("expected the name of a key's file, not the key itself");
  return value.Path();
}

std::vector<std::filesystem::path> ReadKeyPaths(const YamlValue& list) {
  constexpr std::size_t kMostKeys = 256;
  std::vector<std::filesystem::path> paths;
  for (const YamlValue& value : list.List(0, kMostKeys)) paths.push_back(ReadKeyPath(value));
  return paths;
}

}  // namespace

KeyOptions ReadKeys(const YamlValue& value) {
  KeyOptions keys;
  value.Map([&](YamlMap& map) {
    if (const auto secret = map.Find("secret")) keys.secret = ReadKeyPath(*secret);
    if (const auto peers = map.Find("peers")) keys.peers = ReadKeyPaths(*peers);
    if (const auto confirmers = map.Find("confirmers")) keys.confirmers = ReadKeyPaths(*confirmers);
  });
  return keys;
}

}  // namespace lookout
