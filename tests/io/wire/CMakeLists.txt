lookout_tests(wire USES lookout::wire)
target_compile_definitions(wire_tests PRIVATE
  LOOKOUT_DAEMON="$<TARGET_FILE:lookoutd>" LOOKOUT_TOOL="$<TARGET_FILE:lookout>")
add_dependencies(wire_tests lookout lookoutd)
