lookout_library(map USES lookout::base HIDES lookout::geometry)
