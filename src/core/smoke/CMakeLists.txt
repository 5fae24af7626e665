lookout_library(smoke USES lookout::geometry lookout::rays HIDES PkgConfig::highway)
