lookout_library(rig USES lookout::test_support lookout::proto cppzmq HIDES lookout::config lookout::wire)
target_compile_definitions(lookout_rig PUBLIC LOOKOUT_DAEMON="$<TARGET_FILE:lookoutd>")
target_compile_options(lookout_rig PRIVATE -O1)
add_dependencies(lookout_rig lookoutd)
