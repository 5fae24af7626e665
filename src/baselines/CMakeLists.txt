lookout_library(baselines USES lookout::lidar HIDES nanoflann::nanoflann)
