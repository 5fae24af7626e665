lookout_library(map USES lookout::base lookout::geometry lookout::rays HIDES PkgConfig::highway)
