lookout_library(perception USES lookout::tracking)
