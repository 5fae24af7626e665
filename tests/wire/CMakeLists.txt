lookout_tests(wire USES lookout::wire)
target_compile_definitions(wire_tests PRIVATE
  LOOKOUT_TOOL="$<TARGET_FILE:lookout>"
  CPP_SUBSCRIBER="$<TARGET_FILE:example_subscriber>"
  PYTHON_SUBSCRIBER="${PROJECT_SOURCE_DIR}/examples/subscriber.py"
  PYTHON_MODULES="${PROJECT_BINARY_DIR}/proto")
add_dependencies(wire_tests lookout example_subscriber lookout_proto_python)
