lookout_library(proving
  USES lookout::config lookout::evaluation lookout::geometry lookout::perception lookout::simulation
  HIDES lookout::base lookout::lidars fmt::fmt Threads::Threads)
