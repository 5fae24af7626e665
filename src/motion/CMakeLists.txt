lookout_library(motion USES lookout::classification)
