#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "io/recordings/capture/draft_file.hpp"

namespace lookout {

// Both fill the draft and commit it. They throw if it cannot be written, and an older file then stays whole.
void WriteResult(DraftFile& draft, std::string_view text);
void WriteResult(DraftFile& draft, std::span<const std::byte> bytes);

}  // namespace lookout
