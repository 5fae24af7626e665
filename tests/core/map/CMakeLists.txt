lookout_tests(map USES lookout::map)
