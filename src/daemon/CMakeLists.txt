lookout_library(daemon USES lookout::config Threads::Threads HIDES lookout::wire fmt::fmt)
add_subdirectory(main)
