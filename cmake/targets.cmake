# Each folder is one target, made of all the sources in it.
#
#   USES    what its headers include
#   HIDES   what only its sources include
#
# Headers are included by their path from src/ or tests/. The build fails if a folder of src/ includes from one that
# it does not name.

# No object of these is used by two threads, so the thread sanitizer can do with an ordinary build of them.
# `capture` cannot be one: the layout of a recording's messages differs between the two builds.
set(LOOKOUT_UNSHARED_FOLDERS
  baselines evaluation map motion navigation pilot segmentation simulation smoke tracking training trials
  viewer zones)

# Tests spend their time in the libraries; optimising their own code only lengthens the build, unless they are emulated.
if(CMAKE_CROSSCOMPILING)
  set(LOOKOUT_TEST_OPTIMISATION -O1)
else()
  set(LOOKOUT_TEST_OPTIMISATION -O0)
endif()

# Makes a set of headers that is parsed once for all the targets that name it in lookout_use_precompiled.
function(lookout_precompile name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;USES;OPTIONS")
  if(LOOKOUT_PRECOMPILES)
    file(CONFIGURE OUTPUT no_code.cpp CONTENT "")
    add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/no_code.cpp)
    set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)
    target_link_libraries(${name} PRIVATE Eigen3::Eigen ${arg_USES})
    target_compile_options(${name} PRIVATE ${arg_OPTIONS})
    target_precompile_headers(${name} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp ${arg_HEADERS})
  endif()
endfunction()

function(lookout_use_precompiled target name)
  if(LOOKOUT_PRECOMPILES)
    target_precompile_headers(${target} REUSE_FROM ${name})
    target_include_directories(${target} SYSTEM PRIVATE
      $<TARGET_PROPERTY:Eigen3::Eigen,INTERFACE_INCLUDE_DIRECTORIES>)
  endif()
endfunction()

function(lookout_folder_sources out)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  # Highway includes a kernel's source once for each instruction set, so it must be compiled alone.
  file(GLOB kernels CONFIGURE_DEPENDS *_kernels.cpp)
  set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
  set(${out} ${sources} PARENT_SCOPE)
endfunction()

# ARGN is what the current folder names. Its `include` in the build is for generated files.
function(lookout_set_includes target scope)
  target_include_directories(${target} ${scope} ${PROJECT_SOURCE_DIR}/src)
  get_target_property(is_imported ${target} IMPORTED)
  cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE folder)
  if(folder MATCHES "^tests/")
    target_include_directories(${target} ${scope} ${PROJECT_SOURCE_DIR}/tests)
  elseif(NOT is_imported)
    file(GLOB files CONFIGURE_DEPENDS *.cpp *.hpp)
    set(script ${PROJECT_SOURCE_DIR}/cmake/check_includes.cmake)
    list(JOIN ARGN "," named)
    add_custom_command(OUTPUT includes.checked DEPENDS ${files} ${script} VERBATIM
      COMMENT "Checking the includes of ${target}"
      COMMAND ${CMAKE_COMMAND} -DSOURCES=${PROJECT_SOURCE_DIR}/src -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}
        -DNAMED=${named} -P ${script}
      COMMAND ${CMAKE_COMMAND} -E touch includes.checked)
    target_sources(${target} PRIVATE includes.checked)
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)
  endif()
endfunction()

function(lookout_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;HIDES")
  lookout_folder_sources(sources)
  if(LOOKOUT_PREBUILT AND name IN_LIST LOOKOUT_UNSHARED_FOLDERS)
    cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE folder)
    add_library(lookout_${name} STATIC IMPORTED GLOBAL)
    set_target_properties(lookout_${name} PROPERTIES
      IMPORTED_LOCATION ${LOOKOUT_PREBUILT}/${folder}/liblookout_${name}.a)
    list(TRANSFORM arg_HIDES REPLACE ".+" "$<LINK_ONLY:\\0>")
    target_link_libraries(lookout_${name} INTERFACE ${arg_USES} ${arg_HIDES})
    lookout_set_includes(lookout_${name} INTERFACE)
  else()
    add_library(lookout_${name} STATIC ${sources})
    target_link_libraries(lookout_${name} PUBLIC ${arg_USES} PRIVATE ${arg_HIDES})
    lookout_set_includes(lookout_${name} PUBLIC ${arg_USES} ${arg_HIDES})
    lookout_use_precompiled(lookout_${name} common_headers)
  endif()
  add_library(lookout::${name} ALIAS lookout_${name})
endfunction()

# Lets a source take in a file of its folder; see core/base/embedded_file.hpp.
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
  lookout_set_includes(${name} PRIVATE ${arg_USES})
  lookout_use_precompiled(${name} common_headers)
endfunction()

# WITHOUT_PIPELINE leaves out the library of tests/support, so that the suite builds from its own folders alone.
function(lookout_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "WITHOUT_PIPELINE" "" "USES")
  lookout_folder_sources(sources)
  add_executable(${name}_tests ${sources})
  if(arg_WITHOUT_PIPELINE)
    set(support rapidcheck)
  else()
    set(support lookout::test_support)
  endif()
  target_link_libraries(${name}_tests PRIVATE ${arg_USES} ${support} GTest::gmock_main)
  target_compile_options(${name}_tests PRIVATE ${LOOKOUT_TEST_OPTIMISATION})
  lookout_use_precompiled(${name}_tests test_headers)
  lookout_set_includes(${name}_tests PRIVATE)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${name} TIMEOUT 300)
endfunction()
