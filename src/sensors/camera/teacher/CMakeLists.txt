lookout_library(teacher
  USES lookout::base lookout::camera lookout::perception lookout::proto lookout::video
  HIDES lookout::wire fmt::fmt ${CMAKE_DL_LIBS})
add_subdirectory(opencv)
