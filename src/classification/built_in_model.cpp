#include "classification/model.hpp"

// C++20 has no #embed, so the assembler includes the file.
asm(".pushsection .rodata\n"
    "lookout_model_begin:\n"
    ".incbin \"" LOOKOUT_MODEL_FILE
    "\"\n"
    "lookout_model_end:\n"
    ".popsection");

// NOLINTBEGIN(modernize-avoid-c-arrays): only the assembler knows the size.
extern "C" [[gnu::visibility("hidden")]] const std::byte lookout_model_begin[], lookout_model_end[];
// NOLINTEND(modernize-avoid-c-arrays)

namespace lookout {

std::shared_ptr<const Model> BuiltInModel() {
  static const auto model = ParseModel({lookout_model_begin, lookout_model_end});
  return model;
}

}  // namespace lookout
