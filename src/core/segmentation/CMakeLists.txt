lookout_library(segmentation
  USES lookout::base lookout::geometry lookout::rays lookout::smoke
  HIDES PkgConfig::highway)
