lookout_library(perception USES lookout::camera lookout::learning lookout::motion lookout::zones)
