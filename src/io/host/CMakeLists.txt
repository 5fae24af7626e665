lookout_library(host USES lookout::base HIDES Boost::headers)
