#include "io/host/input_file.hpp"

#include <cerrno>

#include "core/base/input_error.hpp"

namespace lookout {

InputFile OpenInputFile(const std::filesystem::path& path) {
  InputFile file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file) ThrowCannotRead(path, {errno, std::generic_category()});
  return file;
}

void ThrowCannotRead(const std::filesystem::path& path, std::error_code cause) {
  throw InputError("cannot read " + path.string() + ": " + cause.message());
}

}  // namespace lookout
