lookout_program(lookoutd USES lookout::config lookout::daemon lookout::host CLI11::CLI11)
