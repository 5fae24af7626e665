lookout_library(simulation USES lookout::lidar lookout::classification HIDES lookout::config)
