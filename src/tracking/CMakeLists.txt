lookout_library(tracking USES lookout::classification)
