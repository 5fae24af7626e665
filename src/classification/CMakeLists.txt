lookout_library(classification USES lookout::segmentation HIDES PkgConfig::highway)
