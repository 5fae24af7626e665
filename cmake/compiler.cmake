set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

# One translation unit a folder parses Eigen, Asio and CLI11 once each, which makes a first build several
# times shorter. Turn it off for quicker rebuilds while editing.
option(CMAKE_UNITY_BUILD "Compile each folder as one translation unit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# Precompiled headers would defeat a compiler cache, and hide a missing #include from those who build file by file.
if(CMAKE_UNITY_BUILD AND NOT CMAKE_CXX_COMPILER_LAUNCHER AND NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
  set(LOOKOUT_PRECOMPILES ON)
endif()

add_compile_options(-Wall -Wextra -Wshadow -Werror)

# Without fused multiply-adds that the source did not ask for, x86-64 and ARM round alike.
add_compile_options(-ffp-contract=off -fno-math-errno)

# SSE4 is the floor on x86-64, and AVX2 is chosen at run time; ARM has NEON.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  add_compile_options(-march=x86-64-v2)
endif()

if(LOOKOUT_SANITIZE)
  add_compile_options(-fsanitize=${LOOKOUT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  # GCC's manual advises this: instrumented code makes it see uninitialised values where there are none.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  add_link_options(-fsanitize=${LOOKOUT_SANITIZE})
endif()

# These check each use of a pointer, which doubles the time to compile. The address sanitizer catches the wild
# and null ones.
if(LOOKOUT_SANITIZE MATCHES "undefined")
  add_compile_options(-fno-sanitize=null,alignment,object-size,pointer-overflow,vptr)
endif()

# The thread sanitizer cannot follow the fences inside Asio. Lookout's own code has none.
if(LOOKOUT_SANITIZE STREQUAL "thread")
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
endif()

if(LOOKOUT_FUZZ)
  add_compile_options(-fsanitize-coverage=inline-8bit-counters,pc-table)
endif()
