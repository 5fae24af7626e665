lookout_library(ouster
  USES lookout::base lookout::common lookout::rays
  HIDES lookout::geometry lookout::text fmt::fmt PkgConfig::highway)
