lookout_library(camera USES lookout::geometry HIDES PkgConfig::highway)
