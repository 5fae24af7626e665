lookout_library(perception
  USES lookout::base lookout::camera lookout::classification lookout::geometry lookout::learning
    lookout::map lookout::motion lookout::prediction lookout::rays lookout::segmentation lookout::tracking lookout::zones)
