#include "learning/reference_set.hpp"

#include "learning/sample_format.hpp"

// C++20 has no #embed, so the assembler includes the file.
asm(".pushsection .rodata\n"
    "lookout_reference_begin:\n"
    ".incbin \"" LOOKOUT_REFERENCE_FILE
    "\"\n"
    "lookout_reference_end:\n"
    ".popsection");

// NOLINTBEGIN(modernize-avoid-c-arrays): only the assembler knows the size.
extern "C" [[gnu::visibility("hidden")]] const std::byte lookout_reference_begin[], lookout_reference_end[];
// NOLINTEND(modernize-avoid-c-arrays)

namespace lookout {

// The file is in the order of its scenes, so the two parts share one at most.
const ReferenceSet& BuiltInReferenceSet() {
  static const ReferenceSet set = [] {
    const std::vector<Sample> samples = ParseSamples({lookout_reference_begin, lookout_reference_end});
    const auto middle = samples.begin() + std::ssize(samples) / 2;
    return ReferenceSet{{samples.begin(), middle}, {middle, samples.end()}};
  }();
  return set;
}

}  // namespace lookout
