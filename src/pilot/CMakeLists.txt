# It knows Lookout only by its messages.
lookout_library(pilot USES lookout::navigation lookout::proto)
add_subdirectory(main)
