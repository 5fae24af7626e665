lookout_tests(tool USES lookout::capture)
target_compile_definitions(tool_tests PRIVATE LOOKOUT_TOOL="$<TARGET_FILE:lookout>")
add_dependencies(tool_tests lookout)
