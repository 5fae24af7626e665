lookout_library(rays USES lookout::base lookout::geometry HIDES fmt::fmt)
