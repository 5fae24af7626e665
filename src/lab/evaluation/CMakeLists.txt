lookout_library(evaluation
  USES lookout::base lookout::camera lookout::capture lookout::config lookout::geometry lookout::perception
    lookout::prediction lookout::simulation lookout::text lookout::tracking
  HIDES lookout::baselines lookout::host lookout::lidars fmt::fmt pugixml::pugixml)
