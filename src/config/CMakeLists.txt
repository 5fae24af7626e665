lookout_library(config USES lookout::perception HIDES fmt::fmt yaml-cpp)
