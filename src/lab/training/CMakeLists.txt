lookout_library(training
  USES lookout::base lookout::camera lookout::classification lookout::evaluation lookout::geometry
    lookout::learning lookout::perception lookout::rays lookout::simulation
  HIDES lookout::capture lookout::lidars lookout::segmentation lookout::video Threads::Threads)
