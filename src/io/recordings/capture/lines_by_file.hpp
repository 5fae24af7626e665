#pragma once

#include <fmt/core.h>

#include <charconv>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/input_error.hpp"
#include "io/recordings/capture/kitti_text.hpp"

namespace lookout {

// A line of `source` for each file: in order if there are as many, and else the one that the file's name
// counts to.
template <typename Value>
std::vector<Value> LinesByFile(const KittiLines<Value>& lines, const auto& files, std::string_view what,
                               const std::filesystem::path& source) {
  std::vector<Value> values;
  if (lines.size() == files.size()) {
    for (const auto& [number, value] : lines) values.push_back(value);
    return values;
  }
  std::size_t least = 0;
  for (const auto& file : files) {
    const std::string stem = file.path.stem();
    const std::string_view name = stem;
    std::size_t number = 0;
    if (std::from_chars(name.begin(), name.end(), number).ptr != name.end() || number < least ||
        !lines.contains(number)) {
      throw InputError(fmt::format("{} has {} entries for {} {}, and none for {}", source.string(),
                                   lines.size(), files.size(), what, file.path.filename().string()));
    }
    least = number + 1;
    values.push_back(lines.at(number));
  }
  return values;
}

}  // namespace lookout
