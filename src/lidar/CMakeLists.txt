lookout_library(lidar USES lookout::geometry HIDES fmt::fmt PkgConfig::highway)
