lookout_tests(stored USES lookout::camera lookout::capture lookout::navigation lookout::store)
target_compile_definitions(stored_tests PRIVATE
  LOOKOUT_TOOL="$<TARGET_FILE:lookout>" STORED_FILES="${CMAKE_CURRENT_SOURCE_DIR}")
add_dependencies(stored_tests lookout)
