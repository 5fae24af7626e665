lookout_tests(fuzz USES lookout::evaluation lookout::record PkgConfig::lzf PkgConfig::sqlite)
target_compile_definitions(fuzz_tests PRIVATE EXAMPLE_FOLDER="${PROJECT_SOURCE_DIR}/etc")

# The same code, with libFuzzer's main() in place of the tests'.
if(LOOKOUT_FUZZ)
  add_executable(lookout_fuzz $<TARGET_OBJECTS:fuzz_tests>)
  target_link_libraries(lookout_fuzz PRIVATE $<TARGET_PROPERTY:fuzz_tests,LINK_LIBRARIES>)
  target_link_options(lookout_fuzz PRIVATE -fsanitize=fuzzer)

  # Tracing comparisons finds magic numbers, but would slow the pipeline down severalfold.
  foreach(folder base capture config evaluation mcap text)
    target_compile_options(lookout_${folder} PRIVATE -fsanitize-coverage=trace-cmp)
  endforeach()
endif()
