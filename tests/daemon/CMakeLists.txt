lookout_tests(daemon USES lookout::daemon lookout::capture lookout::wire)
target_compile_definitions(daemon_tests PRIVATE LOOKOUT_DAEMON="$<TARGET_FILE:lookoutd>")
add_dependencies(daemon_tests lookoutd)
