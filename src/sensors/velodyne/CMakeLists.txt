lookout_library(velodyne
  USES lookout::base lookout::common lookout::rays
  HIDES lookout::geometry lookout::text fmt::fmt PkgConfig::highway pugixml::pugixml)
