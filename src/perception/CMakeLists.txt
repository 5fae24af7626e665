lookout_library(perception USES lookout::camera lookout::motion lookout::tracking)
