lookout_library(baselines USES lookout::geometry lookout::velodyne HIDES nanoflann::nanoflann)
