#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace lookout {

static_assert(std::endian::native == std::endian::little, "Values are stored as they lie in memory.");

constexpr std::size_t kMaxModelFileBytes = 64 << 20;

// Every model file is a mark, a version, a body and the CRC-32 of those three.
struct ModelFormat {
  std::string_view magic;
  std::uint32_t version = 0;
  std::string_view if_foreign;  // What to say of a file without the mark.
};

template <typename T>
void AppendBytes(std::vector<std::byte>& bytes, const T& value) {
  for (const std::byte byte : std::as_bytes(std::span(&value, 1))) bytes.push_back(byte);
}

std::vector<std::byte> SealModel(const ModelFormat& format, std::span<const std::byte> body);

// The checksum that ends a file of any format and version, if it is right.
std::optional<std::uint32_t> SealOf(std::span<const std::byte> bytes);

// The body. Throws InputError if the file is foreign, damaged or too new.
std::span<const std::byte> UnsealModel(const ModelFormat& format, std::span<const std::byte> bytes);

// Throws InputError.
void RequireIntact(bool condition, const char* fault);

class ModelReader {
 public:
  explicit ModelReader(std::span<const std::byte> bytes) : rest_(bytes) {}

  std::string_view Text(std::size_t size);

  template <typename T>
  T Read() {
    std::array<char, sizeof(T)> raw{};
    std::ranges::copy(Text(sizeof(T)), raw.begin());
    return std::bit_cast<T>(raw);
  }

  // Bounded so that no sum or product of them overflows.
  float ReadNumber();

  [[nodiscard]] std::size_t left() const { return rest_.size(); }

 private:
  std::span<const std::byte> rest_;
};

}  // namespace lookout
