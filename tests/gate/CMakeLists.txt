lookout_tests(gate)
target_compile_definitions(gate_tests PRIVATE LOOKOUT_TOOL="$<TARGET_FILE:lookout>")
add_dependencies(gate_tests lookout)
