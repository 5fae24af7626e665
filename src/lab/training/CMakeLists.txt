lookout_library(training
  USES lookout::base lookout::camera lookout::classification lookout::evaluation lookout::geometry
    lookout::learning lookout::perception lookout::simulation lookout::velodyne
  HIDES lookout::capture lookout::segmentation lookout::video Threads::Threads)
