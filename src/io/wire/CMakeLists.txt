lookout_library(wire
  USES lookout::base lookout::client lookout::config lookout::motion lookout::perception lookout::proto cppzmq
  HIDES lookout::host fmt::fmt Threads::Threads)
