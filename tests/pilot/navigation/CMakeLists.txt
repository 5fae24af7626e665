lookout_tests(navigation USES lookout::trials)
