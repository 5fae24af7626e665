lookout_library(wire
  USES lookout::base lookout::client lookout::config lookout::motion lookout::perception lookout::proto
    lookout::rays lookout::zones cppzmq
  HIDES lookout::host fmt::fmt Threads::Threads)
