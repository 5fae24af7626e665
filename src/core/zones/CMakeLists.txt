lookout_library(zones
  USES lookout::base lookout::geometry lookout::map lookout::rays lookout::segmentation lookout::tracking)
