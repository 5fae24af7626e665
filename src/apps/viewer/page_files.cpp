#include "apps/viewer/page_files.hpp"

#include <map>

#include "core/base/embedded_file.hpp"

// NOLINTBEGIN(*-avoid-c-arrays,*-identifier-naming)
#include "page_files.inc"
// NOLINTEND(*-avoid-c-arrays,*-identifier-naming)

namespace lookout {

std::optional<PageFile> FindPageFile(std::string_view path) {
  static const std::map<std::string_view, std::span<const std::byte>> kFiles{LOOKOUT_PAGE_FILES};
  static const std::map<std::string_view, std::string_view> kMediaTypes{
      {".html", "text/html; charset=utf-8"},
      {".css", "text/css; charset=utf-8"},
      {".js", "text/javascript; charset=utf-8"},
      {".svg", "image/svg+xml"}};
  const auto file = kFiles.find(path == "/" ? "/index.html" : path);
  if (file == kFiles.end()) return std::nullopt;
  return PageFile{kMediaTypes.at(file->first.substr(file->first.rfind('.'))), file->second};
}

}  // namespace lookout
