lookout_tests(prediction USES lookout::evaluation)

find_package(benchmark QUIET)
if(benchmark_FOUND)
  add_executable(path_benchmark EXCLUDE_FROM_ALL benchmark/path_benchmark.cpp)
  target_link_libraries(path_benchmark PRIVATE lookout::prediction benchmark::benchmark)
endif()
