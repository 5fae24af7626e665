lookout_library(wire USES lookout::client lookout::config lookout::perception lookout::proto cppzmq HIDES fmt::fmt Threads::Threads)
