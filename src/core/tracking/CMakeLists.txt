lookout_library(tracking USES lookout::base lookout::geometry lookout::segmentation lookout::velodyne)
