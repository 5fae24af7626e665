#pragma once

#include <bit>
#include <cstddef>
#include <cstring>
#include <span>

namespace lookout {

static_assert(std::endian::native == std::endian::little);

// The caller has checked that the field lies within `bytes`.
template <typename T>
T LoadLittle(std::span<const std::byte> bytes, std::size_t offset) {
  T value;
  std::memcpy(&value, bytes.subspan(offset, sizeof value).data(), sizeof value);
  return value;
}

template <typename T>
void StoreLittle(std::span<std::byte> bytes, std::size_t offset, const T& value) {
  std::memcpy(bytes.subspan(offset, sizeof value).data(), &value, sizeof value);
}

}  // namespace lookout
