lookout_library(store USES lookout::perception HIDES fmt::fmt)
