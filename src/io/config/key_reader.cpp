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

}  // namespace

KeyOptions ReadKeys(const YamlValue& value) {
  constexpr std::size_t kMostPeers = 256;
  KeyOptions keys;
  value.Map([&](YamlMap& map) {
    if (const auto secret = map.Find("secret")) keys.secret = ReadKeyPath(*secret);
    if (const auto peers = map.Find("peers")) {
      for (const YamlValue& peer : peers->List(0, kMostPeers)) keys.peers.push_back(ReadKeyPath(peer));
    }
  });
  return keys;
}

}  // namespace lookout
