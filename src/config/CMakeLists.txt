lookout_library(config USES lookout::perception HIDES fmt::fmt pugixml::pugixml yaml-cpp)
