lookout_library(zones
  USES lookout::base lookout::geometry lookout::rays lookout::segmentation lookout::tracking)
