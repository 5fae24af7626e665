lookout_library(config USES lookout::perception HIDES lookout::store fmt::fmt pugixml::pugixml yaml-cpp)
