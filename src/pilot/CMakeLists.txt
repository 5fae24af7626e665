# It knows Lookout only by its messages.
lookout_library(pilot USES lookout::base lookout::geometry lookout::navigation lookout::proto)
add_subdirectory(main)
