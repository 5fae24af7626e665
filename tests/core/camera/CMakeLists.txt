lookout_tests(camera USES lookout::capture lookout::video)
target_sources(camera_tests PRIVATE ../../apps/daemon/allocation_count.cpp)
set_source_files_properties(../../apps/daemon/allocation_count.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)

find_package(benchmark QUIET)
find_path(OPENCV_HEADERS opencv2/imgproc.hpp PATH_SUFFIXES opencv4)
if(benchmark_FOUND AND OPENCV_HEADERS)
  add_executable(camera_benchmark EXCLUDE_FROM_ALL benchmark/entropy_benchmark.cpp)
  target_include_directories(camera_benchmark SYSTEM PRIVATE ${OPENCV_HEADERS})
  target_link_libraries(camera_benchmark PRIVATE lookout::video benchmark::benchmark opencv_core opencv_imgproc)
endif()
