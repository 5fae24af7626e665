lookout_library(tracking USES lookout::base lookout::geometry lookout::rays lookout::segmentation)
