lookout_library(trials
  USES lookout::evaluation lookout::geometry lookout::navigation lookout::perception
  HIDES lookout::base lookout::lidars lookout::pilot lookout::simulation lookout::wire fmt::fmt)
