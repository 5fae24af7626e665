lookout_library(config USES lookout::perception yaml-cpp HIDES fmt::fmt)
