lookout_library(segmentation USES lookout::smoke HIDES PkgConfig::highway)
