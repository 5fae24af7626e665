lookout_library(common USES lookout::base lookout::rays)
