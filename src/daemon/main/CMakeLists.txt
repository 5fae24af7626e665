lookout_program(lookoutd USES lookout::daemon CLI11::CLI11)
