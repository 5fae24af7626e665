lookout_library(segmentation USES lookout::lidar HIDES PkgConfig::highway)
