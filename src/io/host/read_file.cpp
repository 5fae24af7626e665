#include "io/host/read_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "core/base/input_error.hpp"
#include "io/host/input_file.hpp"

namespace lookout {

std::string ReadFile(const std::filesystem::path& file, std::size_t max_bytes) {
  constexpr std::size_t kLeastStep = 1 << 12;
  const InputFile stream = OpenInputFile(file);
  std::error_code pipe_has_no_size;
  const std::uintmax_t file_bytes = std::filesystem::file_size(file, pipe_has_no_size);
  std::string content;
  // One byte more than there should be, so that the first read meets the end.
  std::size_t wanted = pipe_has_no_size ? kLeastStep : std::min<std::uintmax_t>(file_bytes, max_bytes) + 1;
  for (; std::feof(stream.get()) == 0; wanted = std::min(2 * wanted + kLeastStep, max_bytes + 1)) {
    const std::size_t had = content.size();
    content.resize(wanted);
    content.resize(had + std::fread(&content[had], 1, wanted - had, stream.get()));
    if (std::ferror(stream.get()) != 0) ThrowCannotRead(file, {errno, std::generic_category()});
    if (content.size() > max_bytes) {
      throw InputError(fmt::format("{}: larger than the limit of {} bytes", file.string(), max_bytes));
    }
  }
  return content;
}

}  // namespace lookout
