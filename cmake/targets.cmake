# Each folder is one target, made of all the sources in it.
#
#   USES    what its headers include
#   HIDES   what only its sources include
#
# A target sees the headers of the folders that it names and of no other, so the build enforces the layers.

function(lookout_folder_sources out)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  # Highway includes a kernel's source once for each instruction set, so it must be compiled alone.
  file(GLOB kernels CONFIGURE_DEPENDS *_kernels.cpp)
  set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  set(${out} ${sources} PARENT_SCOPE)
endfunction()

# Makes the current folder's headers, and no sibling's, reachable as "folder/header.hpp".
function(lookout_expose_headers target scope)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  set(root ${CMAKE_CURRENT_BINARY_DIR}/include)
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${folder} SYMBOLIC)
  target_include_directories(${target} ${scope} ${root})
endfunction()

function(lookout_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;HIDES")
  lookout_folder_sources(sources)
  if(sources)
    add_library(lookout_${name} STATIC ${sources})
    target_link_libraries(lookout_${name} PUBLIC ${arg_USES} PRIVATE ${arg_HIDES})
    lookout_expose_headers(lookout_${name} PUBLIC)
  else()
    add_library(lookout_${name} INTERFACE)
    target_link_libraries(lookout_${name} INTERFACE ${arg_USES})
    lookout_expose_headers(lookout_${name} INTERFACE)
  endif()
  add_library(lookout::${name} ALIAS lookout_${name})
endfunction()

# Lets a source take in a file of its folder; see base/embedded_file.hpp.
function(lookout_embed file)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "IN" "")
  set(path ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  set_source_files_properties(${arg_IN} PROPERTIES
    COMPILE_DEFINITIONS LOOKOUT_EMBEDDED_FILE="${path}" OBJECT_DEPENDS ${path} SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

function(lookout_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES")
  lookout_folder_sources(sources)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE ${arg_USES})
  target_compile_definitions(${name} PRIVATE LOOKOUT_VERSION="${PROJECT_VERSION}")
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  lookout_expose_headers(${name} PRIVATE)
endfunction()

function(lookout_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES")
  lookout_folder_sources(sources)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE ${arg_USES} lookout::test_support GTest::gmock_main)
  # Tests spend their time in the libraries; optimising their own code only lengthens the build.
  target_compile_options(${name}_tests PRIVATE -O1)
  lookout_expose_headers(${name}_tests PRIVATE)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${name} TIMEOUT 300)
endfunction()
