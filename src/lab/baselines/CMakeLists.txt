lookout_library(baselines USES lookout::geometry lookout::rays HIDES nanoflann::nanoflann)
