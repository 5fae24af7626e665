lookout_library(text USES lookout::geometry HIDES lookout::base lookout::host fmt::fmt yaml-cpp)
