#include "apps/tool/standard_output.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>

namespace lookout {
namespace {

[[noreturn]] void ThrowOutputError() {
  throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
}

}  // namespace

void WriteOutput(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) ThrowOutputError();
}

void FlushOutput() {
  if (std::fflush(stdout) != 0) ThrowOutputError();
}

}  // namespace lookout
