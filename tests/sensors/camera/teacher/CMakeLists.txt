lookout_tests(teacher USES lookout::teacher)
target_compile_definitions(teacher_tests PRIVATE LOOKOUT_TOOL="$<TARGET_FILE:lookout>"
  OPENCV_MODULE="$<$<TARGET_EXISTS:lookout_opencv>:${PROJECT_BINARY_DIR}/lookout-opencv.so>")
add_dependencies(teacher_tests lookout)
if(TARGET lookout_opencv)
  add_dependencies(teacher_tests lookout_opencv)
endif()
