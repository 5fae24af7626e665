lookout_library(perception
  USES lookout::base lookout::camera lookout::classification lookout::geometry lookout::learning
    lookout::motion lookout::prediction lookout::segmentation lookout::tracking lookout::velodyne
    lookout::zones)
