lookout_tests(daemon USES lookout::daemon lookout::capture lookout::training lookout::wire)
target_compile_definitions(daemon_tests PRIVATE
  LOOKOUT_DAEMON="$<TARGET_FILE:lookoutd>"
  LOOKOUT_TOOL="$<TARGET_FILE:lookout>"
  ODOMETRY_EXAMPLE="${PROJECT_SOURCE_DIR}/examples/odometry_publisher.py"
  PYTHON_MODULES="${PROJECT_BINARY_DIR}/proto:${PROJECT_SOURCE_DIR}/src/python")
add_dependencies(daemon_tests lookoutd lookout lookout_proto_python)
# It defines functions that Clang's headers, which come with Eigen, declare differently.
set_source_files_properties(allocation_count.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)

# For scripts/test-arm, which has no time to build the rest.
add_executable(queue_tests EXCLUDE_FROM_ALL primitives_test.cpp)
target_link_libraries(queue_tests PRIVATE lookout::daemon lookout::test_support GTest::gmock_main)
target_compile_options(queue_tests PRIVATE -O1)
