lookout_library(base HIDES Boost::headers)
