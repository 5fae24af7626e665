#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

namespace lookout {

struct PageFile {
  std::string_view media_type;
  std::span<const std::byte> content;
};

// Of those that are built in, by the path of its address. No disk is ever read.
std::optional<PageFile> FindPageFile(std::string_view path);

}  // namespace lookout
