lookout_library(ouster
  USES lookout::common lookout::rays
  HIDES lookout::base lookout::geometry lookout::text fmt::fmt PkgConfig::highway)
