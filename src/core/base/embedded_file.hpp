#pragma once

#include <cstddef>

// Puts the bytes of the file that lookout_embed() names in CMake between `name`_begin and `name`_end. C++20
// has no #embed, so the assembler includes it, and only the assembler knows the size.
// NOLINTBEGIN(*-avoid-c-arrays,*-macro-parentheses)
#define LOOKOUT_EMBED(name) LOOKOUT_EMBED_FILE(name, LOOKOUT_EMBEDDED_FILE)
#define LOOKOUT_EMBED_FILE(name, path)                                                              \
  asm(".pushsection .rodata\n" #name "_begin:\n.incbin \"" path "\"\n" #name "_end:\n.popsection"); \
  extern "C" [[gnu::visibility("hidden")]] const std::byte name##_begin[], name##_end[]
// NOLINTEND(*-avoid-c-arrays,*-macro-parentheses)
