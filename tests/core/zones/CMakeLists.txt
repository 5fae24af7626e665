lookout_tests(zones USES lookout::config)
