lookout_library(evaluation USES lookout::capture lookout::simulation
  HIDES lookout::baselines fmt::fmt pugixml::pugixml)
