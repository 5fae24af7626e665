lookout_library(lidars
  USES lookout::base lookout::common lookout::perception
  HIDES lookout::livox lookout::ouster lookout::text lookout::velodyne fmt::fmt)
