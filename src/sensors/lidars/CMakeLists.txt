lookout_library(lidars USES lookout::base lookout::perception HIDES lookout::velodyne)
