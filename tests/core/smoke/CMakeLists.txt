lookout_tests(smoke USES lookout::capture)

find_package(benchmark QUIET)
if(benchmark_FOUND)
  add_executable(gate_benchmark EXCLUDE_FROM_ALL benchmark/gate_benchmark.cpp)
  target_link_libraries(gate_benchmark PRIVATE lookout::capture benchmark::benchmark)
endif()
