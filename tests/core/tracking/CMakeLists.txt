lookout_tests(tracking USES lookout::capture)

find_package(benchmark QUIET)
if(benchmark_FOUND)
  add_executable(tracking_benchmark EXCLUDE_FROM_ALL benchmark/tracker_benchmark.cpp)
  target_link_libraries(tracking_benchmark PRIVATE lookout::tracking benchmark::benchmark_main)
endif()
