#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

namespace lookout {

using InputFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

InputFile OpenInputFile(const std::filesystem::path& path);

[[noreturn]] void ThrowCannotRead(const std::filesystem::path& path, std::error_code cause);

}  // namespace lookout
