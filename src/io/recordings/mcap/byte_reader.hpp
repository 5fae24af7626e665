#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "core/base/input_error.hpp"

namespace lookout {

static_assert(std::endian::native == std::endian::little);

// Bytes that are not what their format says. Whoever knows the file's name catches it and adds that.
class Damaged : public InputError {
 public:
  using InputError::InputError;
};

// Takes little-endian fields from the front of some bytes, and throws `Damaged` where they run out.
class ByteReader {
 public:
  explicit ByteReader(std::span<const std::byte> bytes = {}) : rest_(bytes) {}

  std::span<const std::byte> Bytes(std::uint64_t count) {
    if (count > rest_.size()) throw Damaged("a field is longer than what holds it");
    const auto taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }

  template <typename Number>
  Number Read() {
    Number number;
    std::memcpy(&number, Bytes(sizeof number).data(), sizeof number);
    return number;
  }

  // After its length in 32 bits.
  std::string_view Text() {
    const auto bytes = Bytes(Read<std::uint32_t>());
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  }

  [[nodiscard]] std::span<const std::byte> rest() const { return rest_; }

 private:
  std::span<const std::byte> rest_;
};

}  // namespace lookout
