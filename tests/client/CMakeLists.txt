set(python_path ${PROJECT_BINARY_DIR}/proto:${PROJECT_SOURCE_DIR}/src/python:${PROJECT_SOURCE_DIR}/examples)

lookout_tests(client USES lookout::client lookout::wire)
target_compile_definitions(client_tests PRIVATE
  LOOKOUT_TOOL="$<TARGET_FILE:lookout>"
  CPP_CONTROLLER="$<TARGET_FILE:example_controller>"
  PYTHON_CONTROLLER="${PROJECT_SOURCE_DIR}/examples/controller.py"
  PYTHON_MODULES="${python_path}")
add_dependencies(client_tests lookout example_controller lookout_proto_python)

# Sanitizers have nothing to add to these.
if(NOT LOOKOUT_SANITIZE)
  add_test(NAME PythonClient COMMAND env PYTHONPATH=${python_path}
    /usr/bin/python3 -m unittest discover --start-directory ${CMAKE_CURRENT_SOURCE_DIR} --pattern *_test.py)
  add_test(NAME InstalledClients COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installed_test ${PROJECT_BINARY_DIR})
  set_tests_properties(PythonClient InstalledClients PROPERTIES LABELS client TIMEOUT 300)
endif()

add_executable(client_benchmark EXCLUDE_FROM_ALL benchmark/client_benchmark.cpp)
target_link_libraries(client_benchmark PRIVATE lookout::client)
