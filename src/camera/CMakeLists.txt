lookout_library(camera USES lookout::geometry)
