lookout_library(smoke USES lookout::geometry lookout::velodyne HIDES PkgConfig::highway)
