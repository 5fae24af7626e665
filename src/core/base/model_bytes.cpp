#include "core/base/model_bytes.hpp"

#include <boost/crc.hpp>
#include <cmath>
#include <string>

#include "core/base/input_error.hpp"

namespace lookout {
namespace {

std::uint32_t Checksum(std::span<const std::byte> bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

}  // namespace

std::vector<std::byte> SealModel(const ModelFormat& format, std::span<const std::byte> body) {
  std::vector<std::byte> bytes;
  for (const char letter : format.magic) AppendBytes(bytes, letter);
  AppendBytes(bytes, format.version);
  bytes.insert(bytes.end(), body.begin(), body.end());
  AppendBytes(bytes, Checksum(bytes));
  return bytes;
}

std::optional<std::uint32_t> SealOf(std::span<const std::byte> bytes) {
  if (bytes.size() <= sizeof(std::uint32_t)) return std::nullopt;
  const auto seal = ModelReader(bytes.last(sizeof(std::uint32_t))).Read<std::uint32_t>();
  if (seal != Checksum(bytes.first(bytes.size() - sizeof seal))) return std::nullopt;
  return seal;
}

std::span<const std::byte> UnsealModel(const ModelFormat& format, std::span<const std::byte> bytes) {
  ModelReader reader(bytes);
  if (bytes.size() < format.magic.size() || reader.Text(format.magic.size()) != format.magic) {
    throw InputError(std::string(format.if_foreign));
  }
  const auto version = reader.Read<std::uint32_t>();
  RequireIntact(reader.left() >= sizeof(std::uint32_t), "it is cut short");
  const auto summed = bytes.first(bytes.size() - sizeof(std::uint32_t));
  RequireIntact(SealOf(bytes).has_value(), "its checksum is wrong, so it was cut short or altered");
  if (version > format.version) {
    throw InputError("the model comes from a newer release: its format is " + std::to_string(version) +
                     ", and this release reads up to " + std::to_string(format.version));
  }
  RequireIntact(version > 0, "its format is 0");
  return summed.subspan(bytes.size() - reader.left());
}

void RequireIntact(bool condition, const char* fault) {
  if (!condition) throw InputError(std::string("the model is damaged: ") + fault);
}

std::string_view ModelReader::Text(std::size_t size) {
  RequireIntact(size <= rest_.size(), "it is cut short");
  const std::string_view text(reinterpret_cast<const char*>(rest_.data()), size);
  rest_ = rest_.subspan(size);
  return text;
}

float ModelReader::ReadNumber() {
  constexpr float kLargest = 1e12F;
  const auto value = Read<float>();
  RequireIntact(std::abs(value) <= kLargest, "a number is out of range");
  return value;
}

}  // namespace lookout
