lookout_library(store
  USES lookout::learning lookout::perception
  HIDES lookout::base lookout::classification lookout::host fmt::fmt)
