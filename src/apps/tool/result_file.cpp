#include "apps/tool/result_file.hpp"

#include <fstream>

namespace lookout {

void WriteResult(DraftFile& draft, std::string_view text) {
  std::ofstream file(draft.path(), std::ios::binary);
  file << text;
  file.close();
  if (!file) draft.ThrowCannotWrite();
  draft.Commit();
}

void WriteResult(DraftFile& draft, std::span<const std::byte> bytes) {
  WriteResult(draft, std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
}

}  // namespace lookout
