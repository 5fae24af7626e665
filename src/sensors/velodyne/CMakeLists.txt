lookout_library(velodyne
  USES lookout::base lookout::geometry
  HIDES lookout::text fmt::fmt PkgConfig::highway pugixml::pugixml)
