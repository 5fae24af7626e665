lookout_library(zones
  USES lookout::base lookout::geometry lookout::segmentation lookout::tracking lookout::velodyne)
