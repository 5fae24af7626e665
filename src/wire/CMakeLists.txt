lookout_library(wire USES lookout::perception lookout::proto cppzmq HIDES fmt::fmt)
