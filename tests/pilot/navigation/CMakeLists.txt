lookout_tests(navigation USES lookout::pilot lookout::trials)
