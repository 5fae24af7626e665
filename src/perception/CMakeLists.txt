lookout_library(perception USES lookout::motion lookout::tracking)
