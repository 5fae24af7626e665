lookout_library(segmentation
  USES lookout::base lookout::geometry lookout::smoke lookout::velodyne
  HIDES PkgConfig::highway)
