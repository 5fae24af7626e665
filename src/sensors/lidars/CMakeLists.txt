lookout_library(lidars
  USES lookout::base lookout::common lookout::perception
  HIDES lookout::text lookout::velodyne fmt::fmt)
