lookout_program(soak USES lookout::rig fmt::fmt)
target_compile_options(soak PRIVATE -O1)
