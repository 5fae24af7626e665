#include "config/read_file.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "base/input_error.hpp"

namespace lookout {

std::string ReadFile(const std::filesystem::path& file, std::size_t max_bytes) {
  std::ifstream stream(file, std::ios::binary);
  std::string content;
  std::array<char, 1 << 16> chunk{};
  while (stream) {
    stream.read(chunk.data(), chunk.size());
    content.append(chunk.data(), stream.gcount());
    if (content.size() > max_bytes) {
      throw InputError(fmt::format("{}: larger than the limit of {} bytes", file.string(), max_bytes));
    }
  }
  if (!stream.eof()) {
    throw InputError(
        fmt::format("cannot read {}: {}", file.string(), std::generic_category().message(errno)));
  }
  return content;
}

}  // namespace lookout
