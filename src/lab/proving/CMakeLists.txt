lookout_library(proving
  USES lookout::config lookout::evaluation lookout::geometry lookout::perception lookout::simulation
  HIDES lookout::base lookout::lidars lookout::ouster lookout::proto lookout::velodyne fmt::fmt
    Threads::Threads yaml-cpp)
