add_subdirectory(rig)
add_subdirectory(soak)

# Preloaded into the daemon, ahead of any sanitizer's library.
add_library(clock_shim MODULE clock_shim/clock_shim.cpp)
target_compile_options(clock_shim PRIVATE -fno-sanitize=all)
target_link_options(clock_shim PRIVATE -fno-sanitize=all)

lookout_tests(faults USES lookout::rig)
target_compile_definitions(faults_tests PRIVATE CLOCK_SHIM="$<TARGET_FILE:clock_shim>")
add_dependencies(faults_tests clock_shim)
