lookout_library(proving HIDES fmt::fmt Threads::Threads)
