lookout_tests(tracking USES lookout::capture)
