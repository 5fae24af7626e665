lookout_library(evaluation USES lookout::capture HIDES fmt::fmt pugixml::pugixml)
