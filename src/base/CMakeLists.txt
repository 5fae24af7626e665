lookout_library(base)
