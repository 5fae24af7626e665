lookout_tests(daemon USES lookout::daemon lookout::capture lookout::wire)
target_compile_definitions(daemon_tests PRIVATE LOOKOUT_DAEMON="$<TARGET_FILE:lookoutd>")
add_dependencies(daemon_tests lookoutd)
# It defines functions that Clang's headers, which come with Eigen, declare differently.
set_source_files_properties(allocation_count.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
