lookout_library(livox USES lookout::base lookout::common lookout::rays HIDES lookout::geometry fmt::fmt)
