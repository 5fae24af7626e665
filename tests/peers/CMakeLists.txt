if(NOT LOOKOUT_PEERS)
  return()
endif()

# PCL's own CMake package would ask for VTK, Qt and MPI as well.
file(GLOB pcl_folders /usr/include/pcl-* /usr/local/include/pcl-*)
find_path(PCL_HEADERS pcl/point_cloud.h PATHS ${pcl_folders})
find_path(OPENCV_ML_HEADERS opencv2/ml.hpp PATH_SUFFIXES opencv4)
if(NOT PCL_HEADERS OR NOT OPENCV_ML_HEADERS OR NOT TARGET camera_benchmark)
  message(FATAL_ERROR "LOOKOUT_PEERS needs PCL, OpenCV and Google Benchmark. On Debian:\n"
    "  apt install libpcl-dev libopencv-ml-dev libopencv-imgproc-dev libbenchmark-dev")
endif()

set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
lookout_library(peers USES lookout::evaluation fmt::fmt
  HIDES opencv_core opencv_ml pcl_common pcl_sample_consensus PkgConfig::lz4)
target_include_directories(lookout_peers SYSTEM PRIVATE ${PCL_HEADERS} ${OPENCV_ML_HEADERS})
# PCL's templates get Lookout's flags. As Debian has compiled them, RANSAC takes ten times as long.
# GCC then warns of PCL's own code.
set_source_files_properties(pcl_methods.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>
  COMPILE_DEFINITIONS PCL_NO_PRECOMPILE SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
add_subdirectory(main)
