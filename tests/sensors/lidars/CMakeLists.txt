lookout_tests(lidars USES lookout::lidars)
