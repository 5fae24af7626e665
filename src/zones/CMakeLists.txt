lookout_library(zones USES lookout::tracking)
