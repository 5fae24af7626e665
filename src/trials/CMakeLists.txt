lookout_library(trials USES lookout::evaluation lookout::pilot HIDES lookout::wire fmt::fmt)
