#include "lookout/client/keys.hpp"

#include <zmq.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <fstream>
#include <sstream>
#include <string_view>
#include <system_error>

#include "core/base/input_error.hpp"

namespace lookout {
namespace {

constexpr std::size_t kKeyLetters = 40;

[[noreturn]] void RefuseKeyFile(const std::filesystem::path& file, const std::string& why) {
  throw InputError("cannot use the key " + file.string() + ": " + why);
}

std::string ReadKeyText(const std::filesystem::path& file) {
  constexpr std::size_t kMaxBytes = 16 << 10;
  std::string text(kMaxBytes, '\0');
  std::ifstream stream(file, std::ios::binary);
  if (stream.read(text.data(), kMaxBytes)) RefuseKeyFile(file, "it is too large to be a key file");
  if (!stream.eof()) {
    const char* const advice = errno == EACCES ? "; give it to this program's user with chown" : "";
    RefuseKeyFile(file, std::generic_category().message(errno) + advice);
  }
  text.resize(stream.gcount());
  return text;
}

bool IsKey(const std::string& text) {
  std::array<std::uint8_t, 32> bytes{};
  // ZeroMQ's decoder reads past its table for letters outside this range.
  for (const char letter : text) {
    if (letter < '!' || letter > '~') return false;
  }
  return text.size() == kKeyLetters && zmq_z85_decode(bytes.data(), text.c_str()) != nullptr;
}

// Takes the lines `public-key = "..."` and `secret-key = "..."`. A key that is absent is left empty.
KeyPair ReadCertificate(const std::filesystem::path& file) {
  KeyPair keys;
  std::string text = ReadKeyText(file);
  for (char& letter : text) letter = letter == '\r' ? '\n' : letter;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::string name;
    std::string equals;
    std::string value;
    std::istringstream(line) >> name >> equals >> value;
    if (name != "public-key" && name != "secret-key") continue;
    std::string& key = name == "public-key" ? keys.public_key : keys.secret_key;
    if (!key.empty()) RefuseKeyFile(file, "it has more than one " + name + "; give each its own file");
    std::erase(value, '"');
    if (!IsKey(value)) RefuseKeyFile(file, "its " + name + " is damaged");
    key = value;
  }
  if (keys.public_key.empty())
    RefuseKeyFile(file, "it has no line 'public-key = ...' in UTF-8; `lookout keys new` makes key files");
  return keys;
}

}  // namespace

KeyPair ReadSecretKey(const std::filesystem::path& file) {
  using std::filesystem::perms;
  KeyPair keys = ReadCertificate(file);
  if (keys.secret_key.empty()) RefuseKeyFile(file, "it is a public key; name the .key_secret file here");
  if ((status(file).permissions() & perms::others_read) != perms::none)
    RefuseKeyFile(file, "every user can read it; run chmod 600 on it");
  std::array<char, kKeyLetters + 1> derived{};
  zmq_curve_public(derived.data(), keys.secret_key.c_str());
  if (keys.public_key != derived.data()) RefuseKeyFile(file, "its two keys do not belong together");
  return keys;
}

std::string ReadPublicKey(const std::filesystem::path& file) {
  const KeyPair keys = ReadCertificate(file);
  if (!keys.secret_key.empty()) RefuseKeyFile(file, "it is a secret key; name the public .key file here");
  return keys.public_key;
}

}  // namespace lookout
