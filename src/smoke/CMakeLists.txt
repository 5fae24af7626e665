lookout_library(smoke USES lookout::lidar HIDES PkgConfig::highway)
