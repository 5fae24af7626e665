#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "io/host/read_file.hpp"

// The files stand for those that users keep. Never make one anew: see README.md.
namespace lookout {

inline std::filesystem::path Released(const std::string& name) {
  return std::filesystem::path(STORED_FILES) / "release_0_1_0" / name;
}

inline std::string ReleasedText(const std::string& name) { return ReadFile(Released(name), 1 << 20); }

inline std::vector<std::byte> ReleasedBytes(const std::string& name) {
  const std::string text = ReleasedText(name);
  const auto bytes = std::as_bytes(std::span(text));
  return {bytes.begin(), bytes.end()};
}

// FNV-1a, to compare many values that are read exactly with one number.
class Digest {
 public:
  template <typename Values>
  Digest& Add(const Values& values) {
    for (const std::byte byte : std::as_bytes(std::span(values.data(), values.size())))
      value_ = (value_ ^ std::to_integer<std::uint32_t>(byte)) * 16777619U;
    return *this;
  }

  [[nodiscard]] std::uint32_t value() const { return value_; }

 private:
  std::uint32_t value_ = 2166136261U;
};

}  // namespace lookout
