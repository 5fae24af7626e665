lookout_library(lidar USES lookout::geometry HIDES PkgConfig::highway)
