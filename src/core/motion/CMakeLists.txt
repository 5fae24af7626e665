lookout_library(motion USES lookout::base lookout::geometry lookout::map lookout::rays)
