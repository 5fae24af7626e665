lookout_library(evaluation
  USES lookout::base lookout::camera lookout::capture lookout::config lookout::geometry lookout::perception
    lookout::prediction lookout::record lookout::simulation lookout::text lookout::tracking
  HIDES lookout::baselines lookout::host lookout::lidars lookout::wire fmt::fmt pugixml::pugixml)
