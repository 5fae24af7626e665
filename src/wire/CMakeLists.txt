lookout_library(wire USES lookout::perception)
