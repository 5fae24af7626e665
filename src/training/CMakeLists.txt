lookout_library(training USES lookout::evaluation lookout::learning lookout::simulation
  HIDES lookout::video Threads::Threads)
