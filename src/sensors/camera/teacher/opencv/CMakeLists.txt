# Loaded at run time, so that no program links OpenCV. Debian's CMake package for it would bring in all of its
# parts, so the three that are needed are found one by one.
find_path(OPENCV_INCLUDE_DIR opencv2/dnn.hpp PATH_SUFFIXES opencv4)
foreach(part core dnn imgproc)
  find_library(OPENCV_${part}_LIBRARY opencv_${part})
endforeach()
if(NOT (OPENCV_INCLUDE_DIR AND OPENCV_core_LIBRARY AND OPENCV_dnn_LIBRARY AND OPENCV_imgproc_LIBRARY))
  message(STATUS "OpenCV DNN was not found, so teacher.model will not be available")
  return()
endif()

lookout_folder_sources(sources)
add_library(lookout_opencv MODULE ${sources})
target_include_directories(lookout_opencv PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(lookout_opencv SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
target_link_libraries(lookout_opencv PRIVATE
  Eigen3::Eigen ${OPENCV_core_LIBRARY} ${OPENCV_dnn_LIBRARY} ${OPENCV_imgproc_LIBRARY})
set_target_properties(lookout_opencv PROPERTIES
  PREFIX "" OUTPUT_NAME lookout-opencv LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} CXX_VISIBILITY_PRESET hidden)
