lookout_program(lookoutd USES lookout::daemon lookout::wire CLI11::CLI11 spdlog::spdlog)
